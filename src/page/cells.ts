import { componentsOf } from '../image/components.ts';
import { close } from '../image/morphology.ts';
import { LINE_HEIGHT, luma, type Raster, type Size } from '../image/raster.ts';

/** A page at the working scale is surveyed in squares of this many pixels: wider than a stroke, smaller than a letter. */
export const CELL = 8;
export const CELLS_PER_LINE = LINE_HEIGHT / CELL;

/** One value for each cell, row by row. */
export interface Cells {
  width: number;
  height: number;
  /** The colour between the strokes, a plane for each channel, and its grey level. */
  ground: Float32Array[];
  level: Float32Array;
  /** The share of the ground's light that the cell's darkest stroke takes, and that its strokes take on average. */
  contrast: Float32Array;
  ink: Float32Array;
}

export function cellsOf({ width: across, height: down, data }: Raster): Cells {
  const [width, height] = [Math.ceil(across / CELL), Math.ceil(down / CELL)];
  const [red, green, blue, darkest, average] = Array.from({ length: 5 }, () => new Float32Array(width * height));
  const places = new Int32Array(CELL * CELL);
  const levels = new Int32Array(CELL * CELL);
  for (let row = 0, cell = 0; row < height; row++) {
    for (let column = 0; column < width; column++, cell++) {
      let [count, total, least] = [0, 0, 255];
      // A chequerboard meets every stroke, even one a pixel wide.
      for (let y = row * CELL; y < Math.min(down, (row + 1) * CELL); y++) {
        for (let x = column * CELL + (y & 1); x < Math.min(across, (column + 1) * CELL); x += 2) {
          const at = 3 * (y * across + x);
          const level = luma(data[at], data[at + 1], data[at + 2]);
          places[count] = at;
          levels[count++] = level;
          total += level;
          if (level < least) least = level;
        }
      }
      let [bright, r, g, b] = [0, 0, 0, 0];
      for (let n = 0; n < count; n++) {
        if (levels[n] * count < total) continue;
        r += data[places[n]];
        g += data[places[n] + 1];
        b += data[places[n] + 2];
        bright++;
      }
      red[cell] = r / bright;
      green[cell] = g / bright;
      blue[cell] = b / bright;
      darkest[cell] = least;
      average[cell] = total / count;
    }
  }
  const ground = [red, green, blue].map((plane) => close(plane, width, 1));
  const level = red.map((_, i) => Math.max(1, luma(ground[0][i], ground[1][i], ground[2][i])));
  const taken = (own: number, i: number): number => Math.max(0, 1 - own / level[i]);
  return { width, height, ground, level, contrast: darkest.map(taken), ink: average.map(taken) };
}

export function forPixelsOf(
  cell: number,
  { width: across, cell: side = CELL }: { width: number; cell?: number },
  { width, height }: Size,
  visit: (i: number) => void,
): void {
  const [left, top] = [side * (cell % across), side * Math.floor(cell / across)];
  for (let y = top; y < Math.min(height, top + side); y++)
    for (let i = y * width + left; i < y * width + Math.min(width, left + side); i++) visit(i);
}

/** 1 on the cells for which `holds` does. */
export function mask(length: number, holds: (i: number) => unknown): Float32Array {
  const values = new Float32Array(length);
  for (let i = 0; i < length; i++) values[i] = holds(i) ? 1 : 0;
  return values;
}

/** Keeps the groups of set cells that are larger than `size` cells, and pass `test`. */
export function largeGroups(
  set: Float32Array,
  width: number,
  size: number,
  test?: (group: number[]) => boolean,
): Float32Array {
  const large = new Float32Array(set.length);
  for (const group of componentsOf(new Uint8Array(set), width))
    if (group.length > size && (!test || test(group))) for (const i of group) large[i] = 1;
  return large;
}
