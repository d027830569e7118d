import { boxBlur } from './blur.ts';
import { isBilevel } from './levels.ts';
import { blankRaster, type Colour, copyOf, crop, type Raster, toGrey } from './raster.ts';

/** The pure white or black that a polygon crop has outside its polygon, if the image has such padding. */
export function paddingOf(image: Raster): number | undefined {
  const { width, height } = image;
  const rim = new Uint32Array(256);
  for (const top of [0, height - 1])
    for (const level of toGrey(crop(image, { left: 0, top, width, height: 1 })).data) rim[level]++;
  const value = [0, 255].find((level) => rim[level] > 0.6 * 2 * width);
  return value === 255 && isBilevel(image) ? undefined : value;
}

/** A mask that is 0 on the padding and 255 on the page, or nothing where the image has no padding. */
export function insidePadding(image: Raster): Raster | undefined {
  const grey = toGrey(image);
  const value = paddingOf(grey);
  if (value === undefined) return undefined;
  const { width, height, data } = grey;
  const inside = blankRaster(width, height, 1, 255);
  for (let x = 0; x < width; x++) {
    for (let at = x; data[at] === value; at += width) inside.data[at] = 0;
    for (let at = (height - 1) * width + x; data[at] === value; at -= width) inside.data[at] = 0;
  }
  return inside;
}

/** An RGB line with bare paper in place of its padding, and of the rim that scaling mixed with it. */
export function withPaperOutside(line: Raster, paper: Colour): Raster {
  const inside = insidePadding(line);
  if (!inside) return line;
  const filled = copyOf(line);
  const isBlack = line.data[3 * inside.data.indexOf(0) + 1] === 0;
  const around = boxBlur(new Float32Array(inside.data), line.width, 1);
  for (let i = 0; i < around.length; i++) {
    if (around[i] > 254 || !(isBlack || line.data[3 * i + 1] > paper[1])) continue;
    for (let c = 0; c < 3; c++) filled.data[3 * i + c] = paper[c];
  }
  return filled;
}
