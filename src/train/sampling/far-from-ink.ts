import { levelsOf } from '../../image/levels.ts';
import { blankRaster, type Raster, toGrey } from '../../image/raster.ts';

/** A stroke may be continued this many pixels into a loss; past that, whatever is drawn is a guess. */
const REACH_OF_EVIDENCE = 5;
/** Past this, even a right guess is wrong: the place must stay blank. */
const REACH_OF_GUESSING = 10;
/** Less ink than this share of the square within reach is a speck, and no evidence. */
const SPECK = 0.005;

/** The lost pixels that have no surviving ink within each of the two reaches. */
export function farFromInk(clean: Raster, lost: Raster): { unguessable?: Raster; barren?: Raster } {
  if (!lost.data.includes(255)) return {};
  const { width, height } = clean;
  const grey = toGrey(clean);
  const { paper, ink } = levelsOf(grey);
  const threshold = paper - Math.max(20, (paper - ink) / 2);

  // The surviving ink above and to the left of each corner between pixels.
  const stride = width + 1;
  const sums = new Int32Array(stride * (height + 1));
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0, inRow = 0, at = y * stride + 1; x < width; x++, i++, at++) {
      if (grey.data[i] < threshold && !lost.data[i]) inRow++;
      sums[at + stride] = sums[at] + inRow;
    }
  }
  const isFar = (x: number, y: number, reach: number): boolean => {
    const [left, right] = [Math.max(0, x - reach), Math.min(width, x + reach + 1)];
    const [top, foot] = [stride * Math.max(0, y - reach), stride * Math.min(height, y + reach + 1)];
    return sums[foot + right] - sums[foot + left] - sums[top + right] + sums[top + left] < SPECK * (2 * reach + 1) ** 2;
  };

  const [unguessable, barren] = [0, 1].map(() => blankRaster(width, height, 1));
  for (let i = lost.data.indexOf(255); i >= 0; i = lost.data.indexOf(255, i + 1)) {
    const [x, y] = [i % width, Math.floor(i / width)];
    if (isFar(x, y, REACH_OF_EVIDENCE)) unguessable.data[i] = 255;
    if (isFar(x, y, REACH_OF_GUESSING)) barren.data[i] = 255;
  }
  return { unguessable, barren };
}
