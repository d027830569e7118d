import { componentsOf, meanOver } from '../image/components.ts';
import { type PaperField, squareAt } from '../image/planes.ts';
import type { Colour, Raster } from '../image/raster.ts';
import { forPixelsOf } from '../page/cells.ts';
import type { Prediction } from './predictor.ts';

/** A pixel is part of a mark from this share of the ink's contrast. */
export const MARK = 0.3;
/** It is firm from this share. */
const FIRM = 0.6;
/** It was erased if less than this share of its darkness is left. */
const LEFT = 0.65;
/** An erased mark comes back if this share of it is firm. */
const FIRM_SHARE = 0.25;
/** A stroke's soft edge lies within this many pixels of its core. */
const EDGE = 2;

/** What marks are measured against. */
export interface Setting {
  /** The scan's colour between the strokes. */
  ground: PaperField;
  /** The share of the light that the ink takes. */
  contrast: number;
  /** The result's paper. */
  paperAfter: Colour;
}

/**
 * The marks about as dark as the ink that the network erased, wholly or in part, in the cells that are `searched`. Each
 * may be a worm's track or a tear; but it may be a letter. Only pixels that `count` can be firm.
 */
export function erasedMarks(
  before: Raster,
  { restored }: Prediction,
  { ground, contrast, paperAfter }: Setting,
  searched: (cell: number) => unknown = () => true,
  count: (pixel: number, ground: number) => unknown = () => true,
): number[][] {
  const { width, height, data: from } = before;
  const to = restored.data;
  // 1 on an erased pixel, and 2 if it was firm.
  const erased = new Uint8Array(width * height);
  for (const [cell, green] of ground.planes[1].entries()) {
    if (!searched(cell)) continue;
    forPixelsOf(cell, ground, before, (i) => {
      const depth = (1 - from[3 * i + 1] / green) / contrast;
      if (depth > MARK && (1 - to[3 * i + 1] / paperAfter[1]) / contrast < LEFT * depth)
        erased[i] = depth > FIRM && count(i, green) ? 2 : 1;
    });
  }
  return componentsOf(erased, width).filter((mark) => meanOver(mark, erased) - 1 > FIRM_SHARE);
}

/** Puts marks back, in place. Each comes back whole, since the core of a smudge would pass for a dot. */
export function giveBack(
  marks: number[][],
  { width, height, data: from }: Raster,
  { restored: { data: to }, lost }: Prediction,
  { ground, paperAfter }: Setting,
): void {
  for (const core of marks.flat()) {
    const [column, row] = [core % width, Math.floor(core / width)];
    const cell = squareAt(ground, column, row);
    for (let y = Math.max(0, row - EDGE); y <= Math.min(height - 1, row + EDGE); y++) {
      for (let i = y * width + Math.max(0, column - EDGE); i <= y * width + Math.min(width - 1, column + EDGE); i++) {
        // As the scan has it, but on the result's paper. Conjecture must go, since it is no longer marked as such.
        for (let c = 0; c < 3; c++) {
          const scanned = (from[3 * i + c] * paperAfter[c]) / Math.max(1, ground.planes[c][cell]);
          to[3 * i + c] = Math.min(lost.data[i] ? 255 : to[3 * i + c], scanned);
        }
        lost.data[i] = 0;
      }
    }
  }
}
