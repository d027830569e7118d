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

/** Returns a function from a row of the image to the gains of its `columns` on their way to a network, or `back`, interleaved as pixels are. */
function gainsByRows(field: PaperField, columns: Int32Array, back: boolean): (row: number) => Float64Array {
  const gains = new Float64Array(3 * columns.length);
  let held = -1;
  return (row) => {
    const start = squareAt(field, 0, row);
    if (start === held) return gains;
    held = start;
    for (let c = 0; c < 3; c++)
      fillGains(gains.subarray(c), field.planes[c].subarray(start), columns, field.cell, field.stretch, back);
    return gains;
  };
}

function fillGains(
  gains: Float64Array,
  papers: Float32Array,
  columns: Int32Array,
  cell: number,
  stretch: number,
  back: boolean,
): void {
  for (let x = 0; x < columns.length; x++) {
    const paper = papers[Math.floor(columns[x] / cell)];
    gains[3 * x] = back ? paper / stretch : stretch / paper;
  }
}

function rowToPlanes(
  pixels: Uint8Array,
  start: number,
  columns: Int32Array,
  gains: Float64Array,
  shift: number,
  planes: Float32Array,
  first: number,
): void {
  const size = planes.length / 3;
  for (let x = 0, i = first; x < columns.length; x++, i++) {
    const at = start + 3 * columns[x];
    planes[i] = shift + pixels[at] * gains[3 * x];
    planes[size + i] = shift + pixels[at + 1] * gains[3 * x + 1];
    planes[2 * size + i] = shift + pixels[at + 2] * gains[3 * x + 2];
  }
}

function rowFromPlanes(
  planes: Float32Array,
  first: number,
  gains: Float64Array,
  shift: number,
  pixels: Uint8ClampedArray,
  start: number,
): void {
  const size = planes.length / 3;
  for (let k = 0, i = first; k < gains.length; k += 3, i++) {
    pixels[start + k] = gains[k] * (shift + planes[i]);
    pixels[start + k + 1] = gains[k + 1] * (shift + planes[size + i]);
    pixels[start + k + 2] = gains[k + 2] * (shift + planes[2 * size + i]);
  }
}

/** A window of an RGB image as a 1 × 3 × height × width array, in which the paper is 1. Past its edges, the image is mirrored. */
export function toPlanes(image: Raster, window: Box, paper = evenField(WHITE)): FloatArray {
  const { width, height } = window;
  const data = new Float32Array(3 * width * height);
  const columns = new Int32Array(width);
  for (let x = 0; x < width; x++) columns[x] = reflect(window.left + x, image.width);
  const gainsAt = gainsByRows(paper, columns, false);
  for (let y = 0; y < height; y++) {
    const row = reflect(window.top + y, image.height);
    rowToPlanes(image.data, 3 * row * image.width, columns, gainsAt(row), 1 - paper.stretch, data, y * width);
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
  const columns = new Int32Array(core.width);
  for (let x = 0; x < core.width; x++) columns[x] = core.left + x;
  const gainsAt = gainsByRows(paper, columns, true);
  for (let y = core.top; y < core.top + core.height; y++) {
    const first = (y - window.top) * window.width + core.left - window.left;
    rowFromPlanes(planes, first, gainsAt(y), paper.stretch - 1, pixels, 3 * (y * target.width + core.left));
  }
}
