import { quantile } from '../base/numbers.js';
import type { Colour, Raster } from '../image/raster.js';
import { forPixelsOf } from '../page/cells.js';
import type { WrittenArea } from '../page/written-area.js';
import type { Prediction } from './predictor.js';

/** A pixel is the core of a firm stroke from this share of the ink's contrast, and is erased if less than the second is left. */
const [FIRM, ERASED] = [0.72, 0.35];
/** A stroke's soft edge lies within this many pixels of its core. */
const EDGE = 2;
/** A trace must be this many times as deep as the page's grain to be strengthened. */
const ABOVE_GRAIN = 2;
/** A ground darker than this share of the paper is a stain or dull gold, not a faded stroke. */
const BARE = 0.85;

/**
 * Gives back, in place, every thin mark as dark as the page's ink that the network erased as a worm's track or a
 * tear. It may be one; but it may be a letter, and to leave a hole costs far less than to lose one. Cells set in `blots` are passed over.
 * `paperAfter` is the result's paper.
 */
export function keepFirmStrokes(
  before: Raster,
  { restored, lost }: Prediction,
  { cells, contrast }: WrittenArea,
  blots: Float32Array,
  paperAfter: Colour,
): void {
  const { width, height, data: from } = before;
  const to = restored.data;
  const cores: [i: number, cell: number][] = [];
  for (let cell = 0; cell < blots.length; cell++) {
    if (blots[cell] || cells.contrast[cell] < 0.8 * FIRM * contrast) continue;
    const [firm, erased] = [cells.ground[1][cell] * (1 - FIRM * contrast), paperAfter[1] * (1 - ERASED * contrast)];
    forPixelsOf(cell, cells, before, (i) => {
      if (lost.data[i] && from[3 * i + 1] < firm && to[3 * i + 1] > erased) cores.push([i, cell]);
    });
  }
  for (const [core, cell] of cores) {
    const [column, row] = [core % width, Math.floor(core / width)];
    for (let y = Math.max(0, row - EDGE); y <= Math.min(height - 1, row + EDGE); y++) {
      for (let i = y * width + Math.max(0, column - EDGE); i <= y * width + Math.min(width - 1, column + EDGE); i++) {
        // As the scan has it, but on the result's paper.
        for (let c = 0; c < 3; c++)
          to[3 * i + c] = Math.min(
            to[3 * i + c],
            (from[3 * i + c] * paperAfter[c]) / Math.max(1, cells.ground[c][cell]),
          );
        lost.data[i] = 0;
      }
    }
  }
}

/** Undoes, in place, the darkening of what cannot be faded ink: grain, which would become dots, and broad dim patches. */
export function keepGrainFaint(
  before: Raster,
  { restored, lost }: Prediction,
  { cells, written, strokes, paper }: WrittenArea,
): void {
  const grain = quantile([...cells.contrast.filter((_, i) => i % 3 === 0 && written[i] > 0.9 && !strokes[i]), 0], 0.5);
  const [from, to] = [before.data, restored.data];
  for (let cell = 0; cell < written.length; cell++) {
    const mayHoldFadedInk = cells.contrast[cell] > ABOVE_GRAIN * grain && cells.ground[1][cell] > BARE * paper[1];
    if (!written[cell] || mayHoldFadedInk) continue;
    forPixelsOf(cell, cells, before, (i) => {
      if (lost.data[i] || to[3 * i + 1] >= from[3 * i + 1]) return;
      for (let c = 0; c < 3; c++) to[3 * i + c] = Math.max(to[3 * i + c], Math.min(from[3 * i + c], paper[c]));
    });
  }
}
