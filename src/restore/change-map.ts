import { clamp } from '../base/numbers.ts';
import { inkRange, levelsOf } from '../image/levels.ts';
import { blankRaster, type Colour, luma, type Raster, toGrey } from '../image/raster.ts';
import { READING_PAPER } from '../nets/reading.ts';

/** From Okabe and Ito's palette, which stays apart for colour-blind eyes. */
export const CHANGE_COLOURS = {
  added: [0, 114, 178],
  removed: [230, 159, 0],
  conjecture: [204, 61, 147],
} as const satisfies Record<string, Colour>;

/** A change of this share of the ink's contrast gets the full colour. */
const FULL_CHANGE = 0.4;

export interface ChangeContext {
  /** It may be at another scale. */
  lost: Raster;
  /** The grey level of the scan's paper; by default the result's. */
  paper?: number;
  /** A reading copy's paper is lighter all over, which is no change to the writing. */
  reading?: boolean;
}

/** RGBA: ink added, marks removed, and ink drawn where nothing was left, each in its colour and as opaque as it is strong. */
export function changeOverlay(scan: Raster, restored: Raster, { lost, paper: own, reading }: ChangeContext): Raster {
  const { width, height } = scan;
  const [before, after] = [toGrey(scan).data, toGrey(restored).data];
  const levels = own ? { paper: own, ink: 0.2 * own } : levelsOf(restored);
  const { paper } = levels;
  const full = FULL_CHANGE * inkRange(levels);
  const dimming = reading ? paper / luma(...READING_PAPER) : 1;
  const overlay = blankRaster(width, height, 4);
  for (let y = 0, i = 0; y < height; y++) {
    const lostRow = Math.floor((y * lost.height) / height) * lost.width;
    for (let x = 0; x < width; x++, i++) {
      if (before[i] === after[i]) continue;
      const guessed = lost.data[lostRow + Math.floor((x * lost.width) / width)] > 0;
      const now = dimming * after[i];
      // Filling a pale hole darkens it too, but only what is darker than paper is ink. Under a blot, all ink is drawn anew.
      const added = (guessed ? paper : Math.min(before[i], paper)) - now;
      const removed = Math.abs(now - before[i]);
      const isInk = added > Math.min(0.4 * full, removed / 2);
      const colour = isInk ? CHANGE_COLOURS[guessed ? 'conjecture' : 'added'] : CHANGE_COLOURS.removed;
      for (let c = 0; c < 3; c++) overlay.data[4 * i + c] = colour[c];
      overlay.data[4 * i + 3] = 255 * clamp((isInk ? added : removed) / full) + 0.5;
    }
  }
  return overlay;
}

/** The overlay on a pale copy of the result. */
export function changeMap(scan: Raster, restored: Raster, context: ChangeContext): Raster {
  const overlay = changeOverlay(scan, restored, context).data;
  const grey = toGrey(restored);
  const { paper } = levelsOf(grey);
  const map = blankRaster(scan.width, scan.height, 3);
  for (let i = 0; i < grey.data.length; i++) {
    const ground = 255 - 0.4 * clamp(paper - grey.data[i], 0, 255);
    for (let c = 0; c < 3; c++)
      map.data[3 * i + c] = ground + (overlay[4 * i + 3] * (overlay[4 * i + c] - ground)) / 255 + 0.5;
  }
  return map;
}
