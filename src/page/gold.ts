import { boxBlur } from '../image/blur.js';
import { dilate } from '../image/morphology.js';
import type { Raster } from '../image/raster.js';
import { CELL, forPixelsOf, mask } from './cells.js';
import { pigmentOf } from './pigment.js';
import type { WrittenArea } from './written-area.js';

/** A cell holds gold if this share of its pixels are bright gold. */
const BRIGHT_SHARE = 0.06;

/** Of a colour, as shares of the paper's own. A stain as strong is more orange, and brown ink is darker. */
function isBrightGold(red: number, green: number, blue: number): boolean {
  return green > 0.45 && Math.abs(red - green) < 0.33 * (green - blue) && pigmentOf(red, green, blue) > 0;
}

/** For each cell, from 1 beside bright gold to 0 away from it. What is brown there is dull gold, not a stain or faded ink. */
export function nearGold(page: Raster, { cells, written, paper }: WrittenArea): Float32Array {
  const { data } = page;
  const bright = mask(written.length, (cell) => {
    let count = 0;
    if (written[cell])
      forPixelsOf(cell, cells, page, (i) => {
        if (isBrightGold(data[3 * i] / paper[0], data[3 * i + 1] / paper[1], data[3 * i + 2] / paper[2])) count++;
      });
    return count > BRIGHT_SHARE * CELL ** 2;
  });
  return boxBlur(dilate(bright, cells.width, 3), cells.width, 1);
}
