import { mean } from '../base/numbers.ts';
import { componentsOf } from '../image/components.ts';
import { dilate } from '../image/morphology.ts';
import type { Raster } from '../image/raster.ts';
import { estimateStrokeWidth } from '../image/stroke-width.ts';
import { CELL, CELLS_PER_LINE, mask } from '../page/cells.ts';
import type { WrittenArea } from '../page/written-area.ts';
import type { Prediction } from './predictor.ts';

/** A cell is solid if it has this share of the ink's darkness all over, and half the paper's light at most. */
const SOLID = 0.7;
/** A larger dark patch, in cells, is no letter; the survey has judged it already. */
const LARGEST = 2 * CELLS_PER_LINE ** 2;
/** The network is sure of a blot if it takes away this share of its darkness, and leaves it be below the second. */
const [SURE, LEFT] = [0.6, 0.04];
/** A form belongs to the hand if this many others, of at least this share of its size, were not taken for blots. */
const [FELLOWS, LIKE_SIZE] = [3, 0.5];

/** In a hand whose broader strokes are this many working pixels wide, any solid form may be a letter. */
const BOLD = 7.4;

/** The mean green of a cell. */
function levelIn({ width, height, data }: Raster, column: number, row: number): number {
  let [total, count] = [0, 0];
  for (let y = row * CELL; y < Math.min(height, (row + 1) * CELL); y++)
    for (let x = column * CELL; x < Math.min(width, (column + 1) * CELL); x++, count++)
      total += data[3 * (y * width + x) + 1];
  return total / count;
}

/**
 * `blots` is 1 around every solid dark form, and `kept` on those that must not be taken away: the head of a Kufic letter, a square of a diagram, a robe.
 * Up close each is a blot. But the network only half removes it, the page has others like it, or the hand is bold.
 * `paperAfter` is the green of the result's paper.
 */
export function findSolidForms(
  before: Raster,
  { restored: after, lost }: Prediction,
  { cells, paper, contrast, leaf }: WrittenArea,
  paperAfter: number,
): { kept: Float32Array; blots: Float32Array } {
  const { width, level, ink } = cells;
  const solid = mask(
    level.length,
    (i) => leaf[i] && level[i] * (1 - ink[i]) < paper[1] * Math.min(0.5, 1 - SOLID * contrast),
  );
  // Two cells each way: thicker than any ordinary stroke.
  const thick = new Uint8Array(solid.length);
  for (let i = 0; i < solid.length; i++)
    if (solid[i] && solid[i + 1] && solid[i + width] && solid[i + width + 1])
      for (const near of [i, i + 1, i + width, i + width + 1]) thick[near] = 1;
  const forms = componentsOf(thick, width)
    .filter(({ length }) => length <= LARGEST)
    .map((group) => {
      const darknessOf = (image: Raster, full: number): number =>
        1 - mean(group.map((i) => levelIn(image, i % width, Math.floor(i / width)))) / full;
      const isOpaque = group.some(
        (i) => lost.data[CELL * (Math.floor(i / width) * lost.width + (i % width)) + (CELL / 2) * (lost.width + 1)],
      );
      return { group, isOpaque, removed: 1 - darknessOf(after, paperAfter) / darknessOf(before, paper[1]) };
    });
  const fellows = forms
    .filter(({ removed }) => removed < SURE)
    .map(({ group }) => group.length)
    .sort((a, b) => b - a);
  const isBold = (estimateStrokeWidth(before)?.broad ?? 0) > BOLD;
  const kept = new Float32Array(solid.length);
  for (const { group, isOpaque, removed } of forms) {
    const hasFellows = (fellows[FELLOWS - 1] ?? 0) >= LIKE_SIZE * group.length;
    if (removed > (isBold ? 0 : LEFT) && ((isOpaque && removed < SURE) || hasFellows || isBold))
      for (const i of group) kept[i] = 1;
  }
  const near = dilate(kept, width, 2);
  return {
    kept: dilate(
      solid.map((own, i) => own * near[i]),
      width,
      1,
    ),
    blots: dilate(new Float32Array(thick), width, 2),
  };
}
