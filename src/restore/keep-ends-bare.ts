import type { Tones } from '../image/levels.ts';
import { withPaperOutside } from '../image/padding.ts';
import type { Raster } from '../image/raster.ts';
import { undoDarkening } from './keep-grain-faint.ts';

/** A column holds writing if this many of its pixels have this share of the ink's contrast; a ruling has fewer. */
const [STROKE, DARK] = [4, 0.45];
/** How far past its last such column the writing may be mended. */
const REACH = 8;

/** Undoes, in place, all darkening past the two ends of a line's writing, where show-through would pass for a faded word. */
export function keepEndsBare(before: Raster, restored: Raster, { paper, contrast }: Tones): void {
  const { width, height, data } = withPaperOutside(before, paper);
  const darkLevel = paper[1] * (1 - DARK * contrast);
  const isWritten = (x: number): boolean => {
    let dark = 0;
    for (let y = 0; y < height; y++) dark += Number(data[3 * (y * width + x) + 1] < darkLevel);
    return dark >= STROKE;
  };
  let [first, last] = [0, width - 1];
  while (first < width && !isWritten(first)) first++;
  while (last > first && !isWritten(last)) last--;
  for (let x = 0; x < width; x++) {
    if (first < width && x >= first - REACH && x <= last + REACH) continue;
    for (let y = 0; y < height; y++) undoDarkening(before, restored, paper, y * width + x);
  }
}
