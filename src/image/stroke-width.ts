import type { Raster } from './raster.ts';

/** About this many rows, and as many columns, are scanned. */
const SCANS = 160;
/** A stroke is a dip of at least this share of the light on both its sides, and of this many levels. */
const [MIN_DIP, MIN_LEVELS] = [0.16, 18];
const MAX_WIDTH = 256;
/** With fewer dips than this in all the scans, nothing is written. */
const MIN_DIPS = 60;

/** Adds each dip along one row or column to `weights`, by its width at half its depth. Returns how many there were. */
function addDips(data: Uint8Array, start: number, step: number, length: number, weights: Float64Array): number {
  let [count, entered] = [0, 0];
  // The last summit, the floor since, and whether the scan has gone down far enough to be in a dip.
  let [summit, floor, floorAt, down] = [data[start], 255, 0, false];
  for (let i = 1; i < length; i++) {
    const level = data[start + i * step];
    const deep = Math.max(MIN_LEVELS, MIN_DIP * summit);
    // So long a dip is the leaf against a paler backing.
    if (down && i - entered > Math.max(40, length / 25)) [summit, floor, down] = [level, 255, false];
    if (!down) entered = i;
    if (!down && level > summit) summit = level;
    if (level < floor && level < summit - deep) [floor, floorAt, down] = [level, i, true];
    if (!down || level < floor + Math.max(deep, (summit - floor) / 2)) continue;
    const half = (summit + floor) / 2;
    let from = floorAt;
    while (from > 0 && floorAt - from < MAX_WIDTH && data[start + (from - 1) * step] < half) from--;
    // Deep dips are the writing's own; shallow ones are grain and show-through.
    if (i - from < MAX_WIDTH) weights[i - from] += (summit - floor) ** 2;
    count++;
    [summit, floor, down] = [level, 255, false];
  }
  return count;
}

/** The usual width in pixels, and the width of the broader ones, of the dark strokes of a grey or RGB image, or nothing if it has next to none. */
export function estimateStrokeWidth({
  width,
  height,
  channels,
  data,
}: Raster): { usual: number; broad: number } | undefined {
  const weights = new Float64Array(MAX_WIDTH);
  const green = channels >> 1;
  let count = 0;
  for (let y = 0; y < height; y += Math.ceil(height / SCANS))
    count += addDips(data, y * width * channels + green, channels, width, weights);
  for (let x = 0; x < width; x += Math.ceil(width / SCANS))
    count += addDips(data, x * channels + green, width * channels, height, weights);
  if (count < MIN_DIPS) return undefined;
  const widthAt = (share: number): number => {
    let [left, width] = [share * weights.reduce((total, weight) => total + weight), 0];
    while (left > weights[width]) left -= weights[width++];
    return width - 0.5 + left / weights[width];
  };
  return { usual: widthAt(0.5), broad: widthAt(0.8) };
}
