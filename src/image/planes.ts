import type { FloatArray } from '../base/numbers.js';
import { type Box, type Colour, clamped, type Raster, reflect, WHITE } from './raster.js';

/** The colour that a network is to see as 1, in squares of `cell` pixels: a plane for each channel, `width` squares wide. */
export interface PaperField {
  cell: number;
  width: number;
  planes: Float32Array[];
  /** Multiplies every difference from the paper, so that pale ink is seen as a network expects it. */
  stretch: number;
}

export function evenField(colour: Colour, stretch = 1): PaperField {
  return { cell: Number.POSITIVE_INFINITY, width: 1, planes: colour.map((value) => Float32Array.of(value)), stretch };
}

/** A window of an RGB image as a 1 × 3 × height × width array, in which the paper is 1. Past its edges, the image is mirrored. */
export function toPlanes(image: Raster, window: Box, paper = evenField(WHITE)): FloatArray {
  const { width, height } = window;
  const data = new Float32Array(3 * width * height);
  const columns = new Int32Array(width).map((_, x) => reflect(window.left + x, image.width));
  const cells = columns.map((x) => x / paper.cell);
  const pixels = image.data;
  const { stretch } = paper;
  for (let c = 0, at = 0; c < 3; c++) {
    const plane = paper.planes[c];
    for (let y = 0; y < height; y++) {
      const row = reflect(window.top + y, image.height);
      const start = row * image.width * 3 + c;
      const cellRow = Math.floor(row / paper.cell) * paper.width;
      for (let x = 0; x < width; x++)
        data[at++] = 1 - stretch + (stretch * pixels[start + 3 * columns[x]]) / plane[cellRow + cells[x]];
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
  const shrink = 1 / paper.stretch;
  const cells = new Int32Array(core.width).map((_, x) => (core.left + x) / paper.cell);
  for (let c = 0; c < 3; c++) {
    const plane = paper.planes[c];
    for (let y = core.top; y < core.top + core.height; y++) {
      const from = (c * window.height + y - window.top) * window.width + core.left - window.left;
      const to = (y * target.width + core.left) * 3 + c;
      const cellRow = Math.floor(y / paper.cell) * paper.width;
      for (let x = 0; x < cells.length; x++)
        pixels[to + 3 * x] = plane[cellRow + cells[x]] * (1 - shrink + shrink * planes[from + x]);
    }
  }
}
