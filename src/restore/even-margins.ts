import { smoothstep } from '../base/numbers.ts';
import { dilate, erode } from '../image/morphology.ts';
import { clamped, copyOf, type Raster } from '../image/raster.ts';
import { READING_PAPER } from '../nets/reading.ts';
import { forPixelsOf } from '../page/cells.ts';
import { pigmentAt, rimSteps } from '../page/pigment.ts';
import type { WrittenArea } from '../page/written-area.ts';

/** The survey leaves about this many cells of paper around paint, backing and seals. */
const MARGIN = 5;
/** Between these shares of the paper's light, a pixel goes from being left to being lifted. */
const [DARK, PAPERLIKE] = [0.4, 0.62];

/**
 * A copy of the page in which the bare paper around `region`, and wherever `allowed` is under 1 within it, has a
 * reading copy's colour. Marks there keep their own contrast, since the network's word on them is not taken.
 * `planes` is the paper's colour at each cell.
 */
export function evenMargins(
  page: Raster,
  { cells, paint }: WrittenArea,
  planes: Float32Array[],
  region: Float32Array,
  allowed: Float32Array,
): Raster {
  const { width, data } = page;
  const around = rimSteps(width);
  const evened = copyOf(page);
  const pixels = clamped(evened.data);
  const near = dilate(region, cells.width, MARGIN);
  const painted = erode(paint, cells.width, 3);
  const unsure = dilate(
    allowed.map((share) => 1 - share),
    cells.width,
    1,
  );
  for (let cell = 0; cell < near.length; cell++) {
    if (!near[cell] || !unsure[cell] || painted[cell]) continue;
    const paper = planes.map((plane) => plane[cell]);
    forPixelsOf(cell, cells, page, (i) => {
      const share = smoothstep(DARK, PAPERLIKE, data[3 * i + 1] / paper[1]);
      if (share === 0 || around.some((step) => pigmentAt(page, i + step, paper) > 0)) return;
      for (let c = 0; c < 3; c++) pixels[3 * i + c] *= 1 + share * (READING_PAPER[c] / paper[c] - 1);
    });
  }
  return evened;
}
