import { clamp } from '../base/numbers.ts';
import { boxBlur } from '../image/blur.ts';
import { copyOf, type Raster, toGrey } from '../image/raster.ts';
import { READING_PAPER } from '../nets/reading.ts';
import type { Proposal } from './propose.ts';

/** Paper varies by this share of its light, so a fainter trace is no evidence of ink. */
const GRAIN = 0.025;
/** A trace may be darkened to this many times what it is. */
const MAX_STRENGTHENING = 8;
/** Bare paper is looked for this many pixels around a trace. */
const REACH = 6;

/**
 * The proposal with no ink that the scan shows no trace of. Where the writing is lost, a faithful result shows the scan
 * itself, hole or blot, and a reading copy shows bare paper.
 */
export function withoutConjecture({ before, restored, lost, paper, reading }: Proposal): Raster {
  const { width } = before;
  const [from, to] = [toGrey(before).data, toGrey(restored).data];
  const nearLoss = boxBlur(new Float32Array(lost.data), width, 1);
  // Under tissue, or where the leaf was scraped, a trace is darker than its surroundings but not than the page's paper.
  const around = boxBlur(new Float32Array(from), width, REACH);
  const result = copyOf(restored);
  const bare = reading ? READING_PAPER[1] : paper;
  for (let i = 0; i < from.length; i++) {
    const trace = Math.max(0, 1 - GRAIN - from[i] / Math.max(reading ? 1 : paper, 1.02 * around[i]));
    const drawn = 1 - to[i] / bare;
    const unfounded =
      drawn > 2 * GRAIN && (reading || to[i] < from[i])
        ? clamp(1 - (2 * GRAIN + MAX_STRENGTHENING * trace) / drawn)
        : 0;
    const undone = Math.max(unfounded, clamp(nearLoss[i] / 28));
    if (undone < 1e-3 || (reading && to[i] === from[i])) continue;
    for (let c = 0, at = 3 * i; c < 3; c++, at++)
      result.data[at] += undone * ((reading ? READING_PAPER[c] : before.data[at]) - result.data[at]) + 0.5;
  }
  return result;
}
