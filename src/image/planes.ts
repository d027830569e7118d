import type { FloatArray } from '../base/numbers.ts';
import { type Box, type Colour, clamped, type Raster, reflect, WHITE } from './raster.ts';

/** The colour that a network is to see as 1, in squares of `cell` pixels: a plane for each channel, `width` squares wide. */
export interface PaperField {
  cell: number;
  width: number;
  planes: Float32Array[];
  /** Multiplies every difference from the paper, so that pale ink is seen as a network expects it. */
  stretch: number;
}

export function evenField(colour: Colour, stretch = 1): PaperField {
  return { cell: Number.MAX_SAFE_INTEGER, width: 1, planes: colour.map((value) => Float32Array.of(value)), stretch };
}

/** The field's square that a pixel lies in. */
export function squareAt({ cell, width }: PaperField, column: number, row: number): number {
  return Math.floor(row / cell) * width + Math.floor(column / cell);
}

/** Returns a function from a row of the image to `factor` of the paper under each of `columns`, interleaved as pixels are. */
function paperByRows(
  field: PaperField,
  columns: Int32Array,
  factor: (paper: number) => number,
): (row: number) => Float64Array {
  const values = new Float64Array(3 * columns.length);
  let held = -1;
  return (row) => {
    const start = squareAt(field, 0, row);
    if (start === held) return values;
    held = start;
    for (let x = 0; x < columns.length; x++)
      for (let c = 0; c < 3; c++) values[3 * x + c] = factor(field.planes[c][squareAt(field, columns[x], row)]);
    return values;
  };
}

/** A window of an RGB image as a 1 × 3 × height × width array, in which the paper is 1. Past its edges, the image is mirrored. */
export function toPlanes(image: Raster, window: Box, paper = evenField(WHITE)): FloatArray {
  const { width, height } = window;
  const size = width * height;
  const data = new Float32Array(3 * size);
  const columns = new Int32Array(width).map((_, x) => reflect(window.left + x, image.width));
  const gainsAt = paperByRows(paper, columns, (own) => paper.stretch / own);
  const [pixels, shift] = [image.data, 1 - paper.stretch];
  for (let y = 0, i = 0; y < height; y++) {
    const row = reflect(window.top + y, image.height);
    const gains = gainsAt(row);
    const start = 3 * row * image.width;
    for (let x = 0; x < width; x++, i++) {
      const at = start + 3 * columns[x];
      data[i] = shift + pixels[at] * gains[3 * x];
      data[size + i] = shift + pixels[at + 1] * gains[3 * x + 1];
      data[2 * size + i] = shift + pixels[at + 2] * gains[3 * x + 2];
    }
  }
  return { data, shape: [1, 3, height, width] };
}

/** Writes the part `core` of the planes that cover `window` into the same place of the RGB image `target`. */
export function copyPlanes(
  planes: Float32Array,
  window: Box,
  core: Box,
  target: Raster,
  paper = evenField(WHITE),
): void {
  const pixels = clamped(target.data);
  const columns = new Int32Array(core.width).map((_, x) => core.left + x);
  const gainsAt = paperByRows(paper, columns, (own) => own / paper.stretch);
  const [size, shift] = [window.width * window.height, paper.stretch - 1];
  for (let y = core.top; y < core.top + core.height; y++) {
    const gains = gainsAt(y);
    const to = 3 * (y * target.width + core.left);
    for (let k = 0, i = (y - window.top) * window.width + core.left - window.left; k < gains.length; k += 3, i++) {
      pixels[to + k] = gains[k] * (shift + planes[i]);
      pixels[to + k + 1] = gains[k + 1] * (shift + planes[size + i]);
      pixels[to + k + 2] = gains[k + 2] * (shift + planes[2 * size + i]);
    }
  }
}
