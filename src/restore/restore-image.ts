import { insidePadding } from '../image/levels.js';
import { toPublishedHeight } from '../image/pillow-resize.js';
import { LINE_HEIGHT, type Raster, type Samples, toRgb } from '../image/raster.js';
import { resize } from '../image/resize.js';
import { carry } from './carry.js';
import type { Predictor } from './predictor.js';

/** Writing under 16 px high cannot be read; enlarging a sliver further would only cost time. */
const MAX_ENLARGEMENT = 4;

export interface Restoration<Data extends Samples> {
  restored: Raster<Data>;
  /** At the working scale: where whatever was drawn is conjecture. */
  lost: Raster;
}

async function toWorkingScale(predictor: Predictor, line: Raster): Promise<Raster> {
  const scale = Math.min(LINE_HEIGHT / line.height, MAX_ENLARGEMENT);
  if (predictor.published && scale < MAX_ENLARGEMENT) return toPublishedHeight(line);
  return resize(line, line.width * scale, line.height * scale);
}

/** Restores an image of one line, at its own size, depth and channels. */
export async function restoreImage<Data extends Samples>(
  predictor: Predictor,
  scan: Raster<Data>,
  strength = 1,
): Promise<Restoration<Data>> {
  const rgb = toRgb(scan);
  const working = await toWorkingScale(predictor, rgb);
  const { restored, lost } = await predictor.predict(working);
  return {
    restored: carry(scan, working, restored, strength, predictor.published ? undefined : insidePadding(rgb)),
    lost,
  };
}
