import { quantile } from '../base/numbers.ts';
import type { Colour, Raster } from '../image/raster.ts';
import { forPixelsOf } from '../page/cells.ts';
import type { WrittenArea } from '../page/written-area.ts';
import type { Prediction } from './predictor.ts';

/** A trace must be this many times as deep as the page's grain to be strengthened. */
const ABOVE_GRAIN = 2;
/** A ground darker than this share of the paper is a stain or dull gold, not a faded stroke. */
const BARE = 0.85;

/** Leaves pixel `i` no darker than it was, or than the paper. */
export function undoDarkening({ data: from }: Raster, { data: to }: Raster, paper: Colour, i: number): void {
  if (to[3 * i + 1] >= from[3 * i + 1]) return;
  for (let c = 0; c < 3; c++) to[3 * i + c] = Math.max(to[3 * i + c], Math.min(from[3 * i + c], paper[c]));
}

/** Undoes, in place, the darkening of what cannot be faded ink: grain, which would become dots, and broad dim patches. */
export function keepGrainFaint(
  before: Raster,
  { restored, lost }: Prediction,
  { cells, written, strokes, paper }: WrittenArea,
): void {
  const grain = quantile([...cells.contrast.filter((_, i) => i % 3 === 0 && written[i] > 0.9 && !strokes[i]), 0], 0.5);
  for (let cell = 0; cell < written.length; cell++) {
    const mayHoldFadedInk = cells.contrast[cell] > ABOVE_GRAIN * grain && cells.ground[1][cell] > BARE * paper[1];
    if (!written[cell] || mayHoldFadedInk) continue;
    forPixelsOf(cell, cells, before, (i) => {
      if (!lost.data[i]) undoDarkening(before, restored, paper, i);
    });
  }
}
