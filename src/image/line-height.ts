import { type Raster, toGrey } from './raster.js';

const BANDS = 12;
const MIN_SPACING = 12;
/** A line's box, with its ascenders and descenders, is about this much higher than the spacing of lines. */
const BOX_PER_SPACING = 1.25;
/** Below this autocorrelation, the rows of a page do not repeat. */
const MIN_PEAK = 0.08;
/** Below this mean step between neighbouring pixels, in levels, there is no writing to repeat. */
const MIN_ACTIVITY = 0.5;

/** Whether an image that comes with no text or layout is one line, not a page. */
export function looksLikeLine({ width, height }: { width: number; height: number }): boolean {
  return height <= 256 || width >= (height <= 512 ? 1.5 : 3) * height;
}

/** For each row of a band, how much the grey level steps along it: writing does, paper and stains do not. */
function activityOf({ width, height, data }: Raster, left: number, right: number, step: number): Float32Array {
  const rows = new Float32Array(height);
  for (let y = 0; y < height; y++) {
    for (let at = y * width + left, end = y * width + right - step; at < end; at += step)
      rows[y] += Math.abs(data[at + step] - data[at]);
  }
  return rows.map((total) => (total * step) / (right - left));
}

/** The height of a page's lines in pixels, from the period of its rows, or nothing if it shows no lines. */
export function estimateLineHeight(page: Raster): number | undefined {
  const grey = toGrey(page);
  const step = Math.max(1, Math.round(grey.height / 1200));
  const longest = Math.floor(grey.height / 3 / step);
  const correlation = new Float64Array(longest + 1);
  // Narrow bands, so that slanting lines and two columns keep their period.
  for (let band = 0; band < BANDS; band++) {
    const [left, right] = [band, band + 1].map((edge) => Math.floor((edge * grey.width) / BANDS));
    if (right - left <= step) continue;
    const rows = activityOf(grey, left, right, step).filter((_, y) => y % step === 0);
    // A running mean is taken off, since the margins would otherwise outweigh the lines.
    const reach = Math.ceil(rows.length / 12);
    const waves = rows.map((value, y) => {
      const near = rows.subarray(Math.max(0, y - reach), y + reach);
      return value - near.reduce((a, b) => a + b) / near.length;
    });
    for (let lag = 0; lag <= longest; lag++) {
      for (let y = lag; y < waves.length; y++) correlation[lag] += (waves[y] * waves[y - lag]) / (BANDS * waves.length);
    }
  }
  if (!(correlation[0] > MIN_ACTIVITY ** 2)) return undefined;

  // Each peak's height above the deepest trough before it. Multiples of the spacing peak too, so the first strong one wins.
  const peaks: { lag: number; rise: number }[] = [];
  for (let lag = 1, trough = correlation[0]; lag < longest; lag++) {
    trough = Math.min(trough, correlation[lag]);
    const isPeak = correlation[lag] >= correlation[lag - 1] && correlation[lag] > correlation[lag + 1];
    if (isPeak && lag * step >= MIN_SPACING) peaks.push({ lag, rise: (correlation[lag] - trough) / correlation[0] });
  }
  const strongest = Math.max(MIN_PEAK, ...peaks.map(({ rise }) => rise));
  const spacing = peaks.find(({ rise }) => rise >= Math.max(MIN_PEAK, 0.7 * strongest));
  return spacing && spacing.lag * step * BOX_PER_SPACING;
}
