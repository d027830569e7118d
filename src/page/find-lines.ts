import { mean } from '../base/numbers.ts';
import type { Point } from '../image/polygon.ts';
import { CELL, CELLS_PER_LINE } from './cells.ts';
import type { WrittenArea } from './written-area.ts';

/** Ink is summed along this many cells either way, and its ridges are followed in steps of half that. */
const SMEAR = 8;
const STEP = SMEAR / 2;
const MIN_RIDGE = 0.015;
/** Two lines lie at least this many cells apart, and a line's ridge moves at most this many in a step. */
const [MIN_GAP, MAX_DRIFT] = [3, 2];
const MIN_STEPS = 4;

/** The rows at which the ink around a column is densest. */
function ridgesAt({ cells: { width, height, ink }, strokes }: WrittenArea, column: number): number[] {
  const rows = new Float32Array(height);
  for (let y = 0; y < height; y++) {
    for (let x = Math.max(0, column - SMEAR); x <= Math.min(width - 1, column + SMEAR); x++)
      rows[y] += (ink[y * width + x] * strokes[y * width + x]) / (2 * SMEAR + 1);
  }
  const soft = rows.map((own, y) => (2 * own + (rows[y - 1] ?? 0) + (rows[y + 1] ?? 0)) / 4);
  return [...soft.keys()].filter((y) => {
    const near = soft.subarray(Math.max(0, y - MIN_GAP), y + MIN_GAP + 1);
    return soft[y] > MIN_RIDGE && soft[y] === Math.max(...near) && soft[y] !== soft[y - 1];
  });
}

/** Bands along the lines of a page that has no layout, top first, at the working scale. Slanting notes are not found. */
export function findLines(area: WrittenArea): Point[][] {
  const paths: Point[][] = [];
  let open: Point[][] = [];
  for (let column = 0; column < area.cells.width + STEP; column += STEP) {
    // A line goes on over the gap between two words.
    open = open.filter((path) => column - path[path.length - 1][0] <= 3 * STEP);
    for (const row of ridgesAt(area, column)) {
      const drift = (path: Point[]): number => Math.abs(mean(path.slice(-3).map(([, y]) => y)) - row);
      const [nearest] = open
        .filter((path) => path[path.length - 1][0] < column && drift(path) <= MAX_DRIFT)
        .sort((a, b) => drift(a) - drift(b));
      if (nearest) nearest.push([column, row]);
      else open.push(paths[paths.push([[column, row]]) - 1]);
    }
  }
  const middleOf = (path: Point[]): number => mean(path.map(([, y]) => y));
  return paths
    .filter((path) => path.length >= MIN_STEPS)
    .sort((a, b) => middleOf(a) - middleOf(b))
    .map((path) => {
      const edge = (offset: number): Point[] =>
        path.map(([x], i) => [
          CELL * (x + 0.5),
          CELL * (middleOf(path.slice(Math.max(0, i - 4), i + 5)) + 0.5 + offset),
        ]);
      return [...edge(-0.55 * CELLS_PER_LINE), ...edge(0.42 * CELLS_PER_LINE).reverse()];
    });
}
