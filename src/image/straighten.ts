import type { Raster } from './raster.ts';
import { warp, warpOf } from './warp.ts';

/** A level line's crop is about this many times as high as its polygon is thick. */
const HEADROOM = 1.35;

/** The straight line that runs best along the middle of a mask, and the mask's usual extent down a column. */
function axisOf({ width, height, data }: Raster): { start: number; slope: number; depth: number } {
  const [depths, rows] = [new Uint32Array(width), new Uint32Array(width)];
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      const inside = data[i] >> 7;
      depths[x] += inside;
      rows[x] += inside * y;
    }
  }
  let [area, sumX, sumY, sumXX, sumXY, sumDepth] = [0, 0, 0, 0, 0, 0];
  for (let x = 0; x < width; x++) {
    area += depths[x];
    sumX += depths[x] * x;
    sumY += rows[x];
    sumXX += depths[x] * x * x;
    sumXY += rows[x] * x;
    sumDepth += depths[x] ** 2;
  }
  const slope = (area * sumXY - sumX * sumY) / (area * sumXX - sumX ** 2);
  return { start: (sumY - slope * sumX) / area, slope, depth: sumDepth / area };
}

/**
 * A polygon crop, turned level and cut down to its writing, with white outside. Scaled by its box, a slanting line would
 * have small, tilted letters. One that fills its box already is returned itself.
 */
export function straightened(line: Raster, inside: Raster): Raster {
  const { start, slope, depth } = axisOf(inside);
  const cos = 1 / Math.hypot(1, slope);
  const height = Math.round(HEADROOM * depth * cos);
  // A sliver is no line, and scaled to a line's height it would be endless.
  if (!(height < line.height && height > line.height / 16)) return line;
  const mapping = warpOf(Math.round(line.width / cos), height, (column) => ({
    x: column * cos + 0.5,
    y: start + slope * column * cos + 0.5,
    slant: -slope * cos,
    step: cos,
  }));
  return warp(line, mapping, 255);
}
