import { clamp, smoothstep } from '../base/numbers.ts';
import { boxBlur, weightedBlur } from '../image/blur.ts';
import { levelsOf } from '../image/levels.ts';
import { blankRaster, channelOf, type Raster } from '../image/raster.ts';

/** How far paper is looked for around a stroke, and how far ink is looked for to set a stroke's own strength. */
const [PAPER_REACH, INK_REACH] = [10, 2];

/** Tone is judged within this many pixels. It is full from this multiple of the usual stroke, and never under the last. */
const [TONE_REACH, FULL_TONE, PALEST_TONE] = [20, 1.12, 0.55];

/** Writing takes at least this share of the paper's light; less is grain and show-through. */
const MIN_CONTRAST = 0.25;

/** Whether ink can be lifted from it: mostly even paper, and either blank or written in ink that stands clear of it. */
export function isPlainWriting(image: Raster): boolean {
  const green = channelOf(image, 1);
  const { paper, ink } = levelsOf(green);
  const contrast = 1 - ink / Math.max(1, paper);
  let [bare, paler, counted] = [0, 0, 0];
  for (const level of green.data) {
    if (level === 0 || level === 255) continue;
    counted++;
    if (level > 1.12 * paper) paler++;
    else if (level > (1 - 0.2 * Math.max(contrast, 0.3)) * paper) bare++;
  }
  return paper > 80 && bare > 0.58 * counted && paler < 0.01 * counted && (contrast < 0.1 || contrast > 0.38);
}

/**
 * The ink of a sound piece of writing, 255 where a stroke is full. Each stroke is measured against its own strength, so
 * a pale dot or a rubric comes out as full as the rest. It goes by green, which black and red ink both take.
 */
export function liftInk(image: Raster): Raster {
  const { width, height } = image;
  const green = channelOf(image, 1);
  const { paper, ink } = levelsOf(green);
  const darkest = 1 - ink / Math.max(1, paper);
  // With next to no writing to set the scale, only a mark as dark as ink usually is counts.
  const contrast = darkest < MIN_CONTRAST ? 0.9 : darkest;
  const { data } = green;
  const bare = new Float32Array(data.length);
  for (let i = 0; i < data.length; i++) bare[i] = Math.abs(1 - data[i] / paper) < 0.25 * contrast ? 1 : 0;
  const taken = weightedBlur(data, bare, width, PAPER_REACH, paper);
  const weights = new Float32Array(data.length);
  for (let i = 0; i < data.length; i++) {
    taken[i] = clamp((1 - data[i] / taken[i]) / contrast);
    weights[i] = taken[i] * taken[i] * taken[i];
  }
  const strength = weightedBlur(taken, weights, width, INK_REACH, 0);
  const lifted = blankRaster(width, height, 1);
  for (let i = 0; i < data.length; i++) {
    // A mark that is faint through and through is grain or show-through.
    const isWriting = smoothstep(0.24, 0.36, strength[i]);
    lifted.data[i] = 255.4 * isWriting * smoothstep(0.25, 0.72, taken[i] / clamp(1.15 * strength[i], 0.62, 1));
  }
  return lifted;
}

/**
 * `ink` with the pen's own tone: each pixel is as dark, against the strokes around it, as it is in the image. Without
 * that, teeth and loops that only a paler seam parts run together.
 */
export function withTone(image: Raster, ink: Raster, paper: readonly number[], strength: number): Raster {
  const taken = new Float32Array(ink.data.length);
  const weights = new Float32Array(taken.length);
  for (let i = 0; i < taken.length; i++) {
    taken[i] = clamp(1 - image.data[3 * i + 1] / paper[1]);
    weights[i] = ink.data[i] * taken[i] * taken[i] * taken[i];
  }
  const usual = weightedBlur(taken, weights, ink.width, TONE_REACH, 0.01);
  const toned = blankRaster(ink.width, ink.height, 1);
  for (let i = 0; i < taken.length; i++)
    toned.data[i] = ink.data[i] * strength * clamp(taken[i] / (FULL_TONE * usual[i]), PALEST_TONE, 1);
  return toned;
}

/** 255 where the ink is red, judged over a few pixels, since a scan blurs colour more than it blurs strokes. */
export function rednessOf(image: Raster, ink: Raster, paper: readonly number[]): Raster {
  const { width, height, data } = image;
  const [red, green] = [new Float32Array(width * height), new Float32Array(width * height)];
  for (let i = 0; i < red.length; i++) {
    red[i] = ink.data[i] * (1 - data[3 * i] / paper[0]);
    green[i] = ink.data[i] * (1 - data[3 * i + 1] / paper[1]);
  }
  for (const plane of [red, green]) boxBlur(plane, width, 1);
  const redness = blankRaster(width, height, 1);
  for (let i = 0; i < red.length; i++)
    redness.data[i] = 255.4 * smoothstep(0.36, 0.56, (green[i] - red[i]) / (Math.max(0, green[i]) + 2));
  return redness;
}
