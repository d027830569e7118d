import { smoothstep } from '../base/numbers.ts';
import { blankRaster, type Raster, type Size, wholeOf } from '../image/raster.ts';
import { fromSharp, toSharp } from '../image/resize.ts';
import { CELL } from '../page/cells.ts';
import { pigmentAt, rimSteps } from '../page/pigment.ts';
import type { WrittenArea } from '../page/written-area.ts';
import type { Prediction } from './predictor.ts';

/** A share for each cell, spread smoothly over the pixels of the working image, from 0 to 255. */
export async function shareOf(shares: Float32Array, { width, height }: Size, working: Size): Promise<Raster> {
  if (!shares.some(Boolean)) return blankRaster(working.width, working.height, 1);
  const cells = { width, height, channels: 1, data: new Uint8Array(shares.map((share) => 255.4 * share)) };
  const spread = toSharp(cells).resize(CELL * width, CELL * height, { fit: 'fill', kernel: 'linear' });
  return fromSharp(spread.extract(wholeOf(working)));
}

/** What the faithful look must respect. `gold` is 255 where brown is dull gold. */
type Colours = Pick<WrittenArea, 'paper' | 'contrast'> & { gold: Raster };

/** A pixel is coloured from this much pigment, and bare paper from this share of the paper's light. */
const [COLOURED, BARE] = [0.05, 0.95];

/**
 * Keeps only the `wanted` share of each change, in place. With `colours`, no change may touch a rubric, gold or other
 * colour, or the bare paper at its rim, nor pale a stroke that stays one.
 */
export function confine(before: Raster, { restored, lost }: Prediction, wanted: Raster, colours?: Colours): void {
  const [from, to, shares] = [before.data, restored.data, wanted.data];
  const around = rimSteps(before.width);
  for (let i = 0, at = 0; i < shares.length; i++, at += 3) {
    let share = shares[i] / 255;
    if (share === 0) lost.data[i] = 0;
    if (to[at] === from[at] && to[at + 1] === from[at + 1] && to[at + 2] === from[at + 2]) continue;
    if (colours && share) {
      const { paper, contrast, gold } = colours;
      const green = from[at + 1] / paper[1];
      const blue = from[at + 2] / paper[2];
      share *= smoothstep(COLOURED, 0, pigmentAt(before, i, paper));
      if (green > BARE && around.some((step) => pigmentAt(before, i + step, paper) > COLOURED)) share = 0;
      if (gold.data[i]) share *= 1 - (gold.data[i] / 255) * smoothstep(0.04, 0.1, green - blue);
      if (!lost.data[i] && to[at + 1] > from[at + 1])
        share *= smoothstep(0.42, 0.16, (1 - to[at + 1] / paper[1]) / contrast);
    }
    if (share === 1) continue;
    for (let c = at; c < at + 3; c++) to[c] = from[c] + share * (to[c] - from[c]) + 0.5;
  }
}
