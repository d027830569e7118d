export type Samples = Uint8Array | Uint16Array;

/** Interleaved pixels, row by row: grey, grey and alpha, RGB or RGBA. */
export interface Raster<Data extends Samples = Uint8Array> {
  width: number;
  height: number;
  channels: number;
  data: Data;
}

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Size {
  left: number;
  top: number;
}

export type Colour = readonly [red: number, green: number, blue: number];

/** The networks and the damage work where a line is this many pixels high. */
export const LINE_HEIGHT = 64;

export function blankRaster(width: number, height: number, channels: number, value = 0): Raster {
  const data = new Uint8Array(width * height * channels);
  return { width, height, channels, data: value ? data.fill(value) : data };
}

export function copyOf<Data extends Samples>(image: Raster<Data>): Raster<Data> {
  // Not `slice`: on a Buffer it shares memory.
  return { ...image, data: Uint8Array.prototype.slice.call(image.data) as Data };
}

/** A view whose writes round and saturate. */
export function clamped(data: Uint8Array): Uint8ClampedArray {
  return new Uint8ClampedArray(data.buffer, data.byteOffset, data.length);
}

export function luma(red: number, green: number, blue: number): number {
  return (77 * red + 150 * green + 29 * blue + 128) >> 8;
}

export function scaled([red, green, blue]: Colour, factor: number): Colour {
  return [red * factor, green * factor, blue * factor];
}

export function inverted(image: Raster): Raster {
  return { ...image, data: image.data.map((level) => 255 - level) };
}

export function toGrey(image: Raster): Raster {
  if (image.channels === 1) return image;
  const grey = blankRaster(image.width, image.height, 1);
  const { data } = image;
  const levels = grey.data;
  for (let i = 0, at = 0; i < levels.length; i++, at += 3) levels[i] = luma(data[at], data[at + 1], data[at + 2]);
  return grey;
}

/** 8-bit RGB, with anything transparent laid on white. An image that is so already is returned itself. */
export function toRgb(image: Raster<Samples>): Raster {
  const { width, height, channels, data } = image;
  const deep = data instanceof Uint16Array;
  if (channels === 3 && !deep) return image as Raster;
  const rgb = blankRaster(width, height, 3);
  const full = deep ? 65535 : 255;
  const step = channels < 3 ? 0 : 1;
  if (channels % 2 === 1) {
    const [out, scale] = [rgb.data, 255 / full];
    for (let at = 0, from = 0; at < out.length; from += channels)
      for (let c = 0; c < 3; c++) out[at++] = 0.5 + scale * data[from + c * step];
    return rgb;
  }
  for (let i = 0, at = 0; i < width * height; i++, at += channels) {
    const opacity = data[at + channels - 1] / full;
    for (let c = 0; c < 3; c++) rgb.data[3 * i + c] = 255.5 - 255 * opacity * (1 - data[at + c * step] / full);
  }
  return rgb;
}

export function wholeOf({ width, height }: Size): Box {
  return { left: 0, top: 0, width, height };
}

/** The part of `box` that lies inside the image, at least one pixel. */
export function clipBox(box: Box, image: Size): Box {
  const left = Math.min(image.width - 1, Math.max(0, Math.floor(box.left)));
  const top = Math.min(image.height - 1, Math.max(0, Math.floor(box.top)));
  const width = Math.max(1, Math.min(image.width, Math.ceil(box.left + box.width)) - left);
  const height = Math.max(1, Math.min(image.height, Math.ceil(box.top + box.height)) - top);
  return { left, top, width, height };
}

export function growBox(box: Box, across: number, down = across): Box {
  return { left: box.left - across, top: box.top - down, width: box.width + 2 * across, height: box.height + 2 * down };
}

export function crop(image: Raster, box: Box): Raster {
  const part = blankRaster(box.width, box.height, image.channels);
  paste(part, image, -box.left, -box.top);
  return part;
}

/** Copies `image` onto `target` with its corner at (left, top); what falls outside is dropped. */
export function paste(target: Raster, image: Raster, left: number, top: number): void {
  const { channels } = image;
  const from = Math.max(0, -left);
  const to = Math.min(image.width, target.width - left);
  if (to <= from) return;
  for (let y = Math.max(0, -top); y < Math.min(image.height, target.height - top); y++) {
    const row = image.data.subarray((y * image.width + from) * channels, (y * image.width + to) * channels);
    target.data.set(row, ((y + top) * target.width + left + from) * channels);
  }
}

/** Stacks RGB images on a grey ground, `gap` pixels apart. */
export function stack(images: Raster[], gap = 4): Raster {
  const height = images.reduce((total, image) => total + image.height + gap, -gap);
  const sheet = blankRaster(Math.max(...images.map((image) => image.width)), height, 3, 128);
  let top = 0;
  for (const image of images) {
    paste(sheet, image, 0, top);
    top += image.height + gap;
  }
  return sheet;
}

export const WHITE: Colour = [255, 255, 255];

/** Folds any index into [0, length), as a mirror at each end would. */
export function reflect(index: number, length: number): number {
  const distance = index < 0 ? -index - 1 : index;
  const folded = distance < 2 * length ? distance : distance % (2 * length);
  return folded < length ? folded : 2 * length - 1 - folded;
}

export function channelOf({ width, height, channels, data }: Raster, channel: number): Raster {
  const plane = blankRaster(width, height, 1);
  for (let i = 0; i < plane.data.length; i++) plane.data[i] = data[channels * i + channel];
  return plane;
}
