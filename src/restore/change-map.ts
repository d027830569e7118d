import { clamp } from '../base/numbers.js';
import { inkRange, levelsOf } from '../image/levels.js';
import { blankRaster, type Colour, type Raster, toGrey } from '../image/raster.js';

/** From Okabe and Ito's palette, which stays apart for colour-blind eyes. */
export const CHANGE_COLOURS = {
  added: [0, 114, 178],
  removed: [230, 159, 0],
  conjecture: [204, 61, 147],
} as const satisfies Record<string, Colour>;

/** A change of this share of the ink's contrast gets the full colour. */
const FULL_CHANGE = 0.4;

/**
 * A pale copy of the result with its changes in colour: ink added, marks removed, and ink drawn where nothing was left.
 * `lost` may be at another scale.
 */
export function changeMap(scan: Raster, restored: Raster, lost: Raster): Raster {
  const { width, height } = scan;
  const [before, after] = [toGrey(scan).data, toGrey(restored).data];
  const { paper, ink } = levelsOf(restored);
  const full = FULL_CHANGE * inkRange({ paper, ink });
  const map = blankRaster(width, height, 3);
  for (let y = 0, i = 0; y < height; y++) {
    const lostRow = Math.floor((y * lost.height) / height) * lost.width;
    for (let x = 0; x < width; x++, i++) {
      const changed = before[i] !== after[i];
      const guessed = changed && lost.data[lostRow + Math.floor((x * lost.width) / width)] > 0;
      // Filling a pale hole darkens it too, but only what is darker than paper is ink. Under a blot, all ink is drawn anew.
      const added = changed ? (guessed ? paper : Math.min(before[i], paper)) - after[i] : 0;
      const removed = Math.abs(after[i] - before[i]);
      const isInk = added > Math.min(0.4 * full, removed / 2);
      const colour = isInk ? CHANGE_COLOURS[guessed ? 'conjecture' : 'added'] : CHANGE_COLOURS.removed;
      const amount = clamp((isInk ? added : removed) / full);
      const ground = 255 - 0.4 * clamp(paper - after[i], 0, 255);
      for (let c = 0; c < 3; c++) map.data[3 * i + c] = ground + amount * (colour[c] - ground) + 0.5;
    }
  }
  return map;
}
