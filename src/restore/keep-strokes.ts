import { mean, quantile } from '../base/numbers.js';
import { componentsOf } from '../image/components.js';
import { close } from '../image/morphology.js';
import type { Colour, Raster } from '../image/raster.js';
import { CELL, type Cells, forPixelsOf } from '../page/cells.js';
import type { WrittenArea } from '../page/written-area.js';
import type { Prediction } from './predictor.js';

/** A pixel is part of a mark from this share of the ink's contrast, and firm from the second. */
const [MARK, FIRM] = [0.3, 0.6];
/** It was erased if less than this share of its darkness is left. */
const LEFT = 0.65;
/** An erased mark comes back if this share of it is firm. */
const FIRM_SHARE = 0.25;
/** A stroke's soft edge lies within this many pixels of its core. */
const EDGE = 2;
/** A trace must be this many times as deep as the page's grain to be strengthened. */
const ABOVE_GRAIN = 2;
/** A ground darker than this share of the paper is a stain or dull gold, not a faded stroke. */
const BARE = 0.85;

/** What marks are measured against. */
export interface Setting {
  cells: Pick<Cells, 'width' | 'height' | 'ground'>;
  /** The share of the light that the ink takes. */
  contrast: number;
  /** The result's paper. */
  paperAfter: Colour;
}

/**
 * The marks about as dark as the ink that the network erased, wholly or in part, in the cells that are `searched`. Each
 * may be a worm's track or a tear; but it may be a letter. With `onlyLost`, it must have been taken for a hole or blot.
 */
export function erasedMarks(
  before: Raster,
  { restored, lost }: Prediction,
  { cells, contrast, paperAfter }: Setting,
  searched: (cell: number) => unknown,
  onlyLost: boolean,
): number[][] {
  const { width, height, data: from } = before;
  const to = restored.data;
  // 1 on an erased pixel, and 2 if it was firm.
  const erased = new Uint8Array(width * height);
  for (let cell = 0; cell < cells.width * cells.height; cell++) {
    if (!searched(cell)) continue;
    forPixelsOf(cell, cells, before, (i) => {
      const depth = (1 - from[3 * i + 1] / cells.ground[1][cell]) / contrast;
      if (depth > MARK && (1 - to[3 * i + 1] / paperAfter[1]) / contrast < LEFT * depth)
        erased[i] = depth > FIRM && (!onlyLost || lost.data[i]) ? 2 : 1;
    });
  }
  return componentsOf(erased, width).filter((mark) => mean(mark.map((i) => erased[i] - 1)) > FIRM_SHARE);
}

/** Puts marks back, in place. Each comes back whole, since the core of a smudge would pass for a dot. */
export function giveBack(
  marks: number[][],
  { width, height, data: from }: Raster,
  { restored: { data: to }, lost }: Prediction,
  { cells, paperAfter }: Setting,
): void {
  if (marks.length === 0) return;
  // Closed further, since the head of a bold letter is the ground of its own cells.
  const ground = cells.ground.map((plane) => close(plane, cells.width, 2));
  for (const core of marks.flat()) {
    const [column, row] = [core % width, Math.floor(core / width)];
    const cell = Math.floor(row / CELL) * cells.width + Math.floor(column / CELL);
    for (let y = Math.max(0, row - EDGE); y <= Math.min(height - 1, row + EDGE); y++) {
      for (let i = y * width + Math.max(0, column - EDGE); i <= y * width + Math.min(width - 1, column + EDGE); i++) {
        // As the scan has it, but on the result's paper. Conjecture must go, since it is no longer marked as such.
        for (let c = 0; c < 3; c++) {
          const scanned = (from[3 * i + c] * paperAfter[c]) / Math.max(1, ground[c][cell]);
          to[3 * i + c] = Math.min(lost.data[i] ? 255 : to[3 * i + c], scanned);
        }
        lost.data[i] = 0;
      }
    }
  }
}

/**
 * Gives back every thin, firm mark of a page that was erased: to leave a hole costs far less than to lose a letter. Cells
 * set in `passed` are left alone. A `reading` copy, which must drop dark smudges, gets back only what was called lost.
 */
export function keepFirmStrokes(
  before: Raster,
  prediction: Prediction,
  { cells, contrast }: WrittenArea,
  passed: Float32Array,
  paperAfter: Colour,
  reading: boolean,
): void {
  const setting = { cells, contrast, paperAfter };
  const searched = (cell: number): boolean => !passed[cell] && cells.contrast[cell] >= MARK * contrast;
  giveBack(erasedMarks(before, prediction, setting, searched, reading), before, prediction, setting);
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
