import { boxBlur } from '../image/blur.ts';
import { dilate } from '../image/morphology.ts';
import type { Raster } from '../image/raster.ts';
import { CELL, mask } from './cells.ts';
import { pigmentOf } from './pigment.ts';
import type { WrittenArea } from './written-area.ts';

/** A cell holds gold if this many of its pixels, taken a step apart, are bright gold. */
const [BRIGHT_PIXELS, STEP] = [2, 2];

/** Of a colour, as shares of the paper's own. A stain as strong is more orange, and brown ink is darker. */
function isBrightGold(red: number, green: number, blue: number): boolean {
  return green > 0.45 && Math.abs(red - green) < 0.33 * (green - blue) && pigmentOf(red, green, blue) > 0;
}

/** For each cell, from 1 beside bright gold to 0 away from it. What is brown there is dull gold, not a stain or faded ink. */
export function nearGold({ width, height, data }: Raster, { cells, written, paper }: WrittenArea): Float32Array {
  const bright = new Float32Array(written.length);
  for (let y = 0; y < height; y += STEP) {
    for (let x = 0; x < width; x += STEP) {
      const cell = Math.floor(y / CELL) * cells.width + Math.floor(x / CELL);
      const at = 3 * (y * width + x);
      if (written[cell] && isBrightGold(data[at] / paper[0], data[at + 1] / paper[1], data[at + 2] / paper[2]))
        bright[cell]++;
    }
  }
  const golden = mask(bright.length, (cell) => bright[cell] >= BRIGHT_PIXELS);
  return boxBlur(dilate(golden, cells.width, 3), cells.width, 1);
}
