import type { Raster } from './raster.ts';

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

/** For every `step`th row of a band, how much the level steps along it: writing does, paper and stains do not. */
function activityOf(
  { width, height, channels, data }: Raster,
  left: number,
  right: number,
  step: number,
): Float32Array {
  const rows = new Float32Array(Math.ceil(height / step));
  const stride = step * channels;
  for (let row = 0; row < rows.length; row++) {
    const start = row * step * width * channels + (channels >> 1);
    let total = 0;
    for (let at = start + left * channels, end = start + right * channels - stride; at < end; at += stride)
      total += Math.abs(data[at + stride] - data[at]);
    rows[row] = (total * step) / (right - left);
  }
  return rows;
}

/**
 * The height of a page's lines in pixels, from the period of its rows, or nothing if it shows no lines. It goes by grey or green.
 * With `likeness`, each row must be correlated at least so with the row one line on.
 */
export function estimateLineHeight(page: Raster, likeness = -1): number | undefined {
  const step = Math.max(1, Math.round(page.height / 1200));
  const longest = Math.floor(page.height / 3 / step);
  const correlation = new Float64Array(longest + 1);
  // Narrow bands, so that slanting lines and two columns keep their period.
  for (let band = 0; band < BANDS; band++) {
    const [left, right] = [band, band + 1].map((edge) => Math.floor((edge * page.width) / BANDS));
    if (right - left <= step) continue;
    const rows = activityOf(page, left, right, step);
    // A running mean is taken off, since the margins would otherwise outweigh the lines.
    const reach = Math.ceil(rows.length / 12);
    const sums = [0];
    for (const value of rows) sums.push(sums[sums.length - 1] + value);
    const waves = rows.map((value, y) => {
      const [from, to] = [Math.max(0, y - reach), Math.min(rows.length, y + reach)];
      return value - (sums[to] - sums[from]) / (to - from);
    });
    for (let lag = 0; lag <= longest; lag++) {
      let total = 0;
      for (let y = lag; y < waves.length; y++) total += waves[y] * waves[y - lag];
      correlation[lag] += total / (BANDS * waves.length);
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
  return spacing && correlation[spacing.lag] >= likeness * correlation[0]
    ? spacing.lag * step * BOX_PER_SPACING
    : undefined;
}
