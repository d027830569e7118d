import type { Raster } from '../image/raster.ts';

/** Pixels this near to paint are left with it, or carrying a change to the scan's size would touch the paint's rim. */
const CLEARANCE = 2;

/**
 * How far a colour, given as shares of the paper's own, lies outside the band from grey to brown along which damp,
 * grime, shadow and iron-gall ink darken paper. Above 0 it is paint or coloured ink: red, blue, green or bright gold.
 */
export function pigmentOf(red: number, green: number, blue: number): number {
  const warmth = red - green;
  const yellowness = green - blue;
  const brownest = Math.min(Math.max(0, 1 - green), 0.42, 0.12 + green / 2);
  return Math.max(
    warmth - 0.09 - 0.42 * brownest,
    -0.11 - warmth,
    yellowness - 0.12 - 0.3 * brownest,
    -0.2 - yellowness,
  );
}

/** The same of pixel `i` of an RGB image. */
export function pigmentAt({ data }: Raster, i: number, paper: readonly number[]): number {
  return pigmentOf(data[3 * i] / paper[0], data[3 * i + 1] / paper[1], data[3 * i + 2] / paper[2]);
}

/** The steps from a pixel to itself and to the four corners of its clearance, in an image of this width. */
export function rimSteps(width: number): number[] {
  return [0, ...[width + 1, width - 1].flatMap((step) => [CLEARANCE * step, -CLEARANCE * step])];
}
