import { type Colour, type Raster, toGrey } from './raster.ts';

/** The grey levels of a line's paper and of its darkest ink. */
export interface Levels {
  paper: number;
  ink: number;
}

function countLevels(levels: Uint8Array): Uint32Array {
  const counts = new Uint32Array(256);
  for (let i = 0; i < levels.length; i++) counts[levels[i]]++;
  return counts;
}

/** Counts grey levels, without the pure white or black around a polygon crop. A bilevel image is counted whole. */
function histogramOf(grey: Raster): { counts: Uint32Array; bilevel: boolean } {
  const counts = countLevels(grey.data);
  const bilevel = counts[0] + counts[255] > 0.75 * grey.data.length;
  if (!bilevel) counts[0] = counts[255] = 0;
  return { counts, bilevel };
}

function levelAt(counts: Uint32Array, share: number): number {
  let left = share * counts.reduce((total, count) => total + count, 0);
  let level = 0;
  for (left -= counts[0]; left > 0; left -= counts[level]) level++;
  return level;
}

export function levelsOf(image: Raster): Levels {
  const { counts } = histogramOf(toGrey(image));
  return { paper: levelAt(counts, 0.65), ink: levelAt(counts, 0.015) };
}

/** Blank paper has no ink to set the scale by; its grain must not be blown up into strokes. */
export function inkRange({ paper, ink }: Levels): number {
  return Math.max(40, paper - ink);
}

/** Black on pure white, as print and rendered lines are: there is no paper to see. */
export function isBilevel(image: Raster): boolean {
  return histogramOf(toGrey(image)).bilevel;
}

/** The mean colour of the pixels of an RGB image whose grey level is within 4 of `level`. */
export function colourAt(image: Raster, grey: Raster, level: number): Colour {
  const [pixels, levels, total] = [image.data, grey.data, [0, 0, 0]];
  let count = 0;
  for (let i = 0; i < levels.length; i += 1 + (count >> 7)) {
    if (levels[i] > level + 4 || levels[i] < level - 4) continue;
    for (let c = 0; c < 3; c++) total[c] += pixels[3 * i + c];
    count++;
  }
  return count ? [total[0] / count, total[1] / count, total[2] / count] : [level, level, level];
}

/** What a restorer must know of an RGB line. */
export interface Tones {
  /** The paper's colour, kept clear of zero, since the image is divided by it; and its grey level. */
  paper: Colour;
  level: number;
  /** The share of the paper's light that the darkest ink takes. */
  contrast: number;
}

export function tonesOf(image: Raster): Tones {
  const grey = toGrey(image);
  const { paper: level, ink } = levelsOf(grey);
  const [red, green, blue] = colourAt(image, grey, level).map((value) => Math.max(40, value));
  return { paper: [red, green, blue], level, contrast: 1 - ink / Math.max(1, level) };
}
