import { insidePadding } from '../image/levels.js';
import { estimateLineHeight, looksLikeLine } from '../image/line-height.js';
import { toPublishedHeight } from '../image/pillow-resize.js';
import { blankRaster, LINE_HEIGHT, type Raster, type Samples, toRgb } from '../image/raster.js';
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

async function toWorkingScale(predictor: Predictor, rgb: Raster): Promise<Raster | undefined> {
  const isLine = looksLikeLine(rgb);
  const lineHeight = isLine ? rgb.height : estimateLineHeight(rgb);
  if (!lineHeight) return undefined;
  const scale = LINE_HEIGHT / lineHeight;
  if (predictor.published && isLine && scale <= MAX_ENLARGEMENT) return toPublishedHeight(rgb);
  return resize(rgb, rgb.width * Math.min(scale, MAX_ENLARGEMENT), rgb.height * Math.min(scale, MAX_ENLARGEMENT));
}

/** Restores a line, or a page at the scale of its lines. A page with no lines of writing comes back unchanged. */
export async function restoreImage<Data extends Samples>(
  predictor: Predictor,
  scan: Raster<Data>,
  strength = 1,
): Promise<Restoration<Data>> {
  const rgb = toRgb(scan);
  const working = await toWorkingScale(predictor, rgb);
  if (!working) return { restored: scan, lost: blankRaster(1, 1, 1) };
  const { restored, lost } = await predictor.predict(working);
  return {
    restored: carry(scan, working, restored, strength, predictor.published ? undefined : insidePadding(rgb)),
    lost,
  };
}
