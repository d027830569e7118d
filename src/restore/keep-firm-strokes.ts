import { close } from '../image/morphology.ts';
import type { Colour, Raster } from '../image/raster.ts';
import { CELL } from '../page/cells.ts';
import type { WrittenArea } from '../page/written-area.ts';
import { erasedMarks, giveBack, MARK } from './erased-marks.ts';
import type { Prediction } from './predictor.ts';

/** This many pixels to either side of a pen's stroke, at most this share of its darkness is left. */
const [ACROSS, BESIDE] = [3, 0.4];

function isRidge({ width, data }: Raster, i: number, ground: number): boolean {
  const paler = ground - BESIDE * (ground - data[3 * i + 1]);
  return [1, width - 1, width, width + 1].some((step) =>
    [-ACROSS, ACROSS].every((distance) => data[3 * (i + distance * step) + 1] > paler),
  );
}

/**
 * Gives back every thin, firm mark of a page that was erased: to leave a hole costs far less than to lose a letter. Cells
 * set in `passed` are left alone. A `reading` copy, which must drop dark smudges, gets back only what was called lost
 * or is as sharp as a pen's mark: a numeral or a catchword that stands alone is a speck to the network.
 */
export function keepFirmStrokes(
  before: Raster,
  prediction: Prediction,
  { cells, contrast }: WrittenArea,
  passed: Float32Array,
  paperAfter: Colour,
  reading: boolean,
): void {
  const ground = { cell: CELL, width: cells.width, planes: cells.ground, stretch: 1 };
  const searched = (cell: number): boolean => !passed[cell] && cells.contrast[cell] >= MARK * contrast;
  const count = (i: number, green: number): unknown => !reading || prediction.lost.data[i] || isRidge(before, i, green);
  const marks = erasedMarks(before, prediction, { ground, contrast, paperAfter }, searched, count);
  if (marks.length === 0) return;
  // Closed further, since the head of a bold letter is the ground of its own cells.
  const planes = cells.ground.map((plane) => close(plane, cells.width, 2));
  giveBack(marks, before, prediction, { ground: { ...ground, planes }, contrast, paperAfter });
}
