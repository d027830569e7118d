import { clamp } from '../base/numbers.js';
import { copyOf, type Raster, type Samples, toGrey } from '../image/raster.js';

/** Below this variance, in levels squared, a neighbourhood is too flat to show how its detail was changed. */
const FLAT = 40;
const MAX_DETAIL_GAIN = 2.5;

/**
 * Writes the change from `before` to `after` as `gain × pixel + offset[channel]` at each pixel: four values, all zero
 * where nothing changed. The gain is the slope of `after` on `before` over 3 × 3 pixels, less one. It is −1 at the edge
 * of a filled hole, so the scan's sharp edge is replaced, and positive on a faded stroke, so its detail is kept.
 */
function changeAsLines(before: Raster, after: Raster): { lines: Float32Array; changed: Uint8Array } {
  const { width, height } = before;
  const [x, y] = [toGrey(before).data, toGrey(after).data];
  const lines = new Float32Array(4 * width * height);
  const changed = new Uint8Array(width * height);
  for (let row = 0, i = 0; row < height; row++) {
    for (let column = 0; column < width; column++, i++) {
      const at = 3 * i;
      if (
        before.data[at] === after.data[at] &&
        before.data[at + 1] === after.data[at + 1] &&
        before.data[at + 2] === after.data[at + 2]
      )
        continue;
      let sumX = 0;
      let sumY = 0;
      let sumXX = 0;
      let sumXY = 0;
      for (let v = -1; v <= 1; v++) {
        for (let u = -1; u <= 1; u++) {
          const near = clamp(row + v, 0, height - 1) * width + clamp(column + u, 0, width - 1);
          sumX += x[near];
          sumY += y[near];
          sumXX += x[near] * x[near];
          sumXY += x[near] * y[near];
        }
      }
      const slope = (9 * sumXY - sumX * sumY + 81 * FLAT) / (9 * sumXX - sumX * sumX + 81 * FLAT);
      const gain = clamp(slope, 0, MAX_DETAIL_GAIN) - 1;
      lines[4 * i + 3] = gain;
      for (let c = 0; c < 3; c++) lines[4 * i + c] = after.data[at + c] - (1 + gain) * before.data[at + c];
      changed[i] = 1;
    }
  }
  return { lines, changed };
}

/** For each of `length` positions, the two working-scale positions around it and the share of the second. */
function neighbours(length: number, working: number): { first: Int32Array; second: Int32Array; share: Float32Array } {
  const place = Float32Array.from({ length }, (_, i) => clamp(((i + 0.5) * working) / length - 0.5, 0, working - 1));
  return {
    first: new Int32Array(place),
    second: new Int32Array(place.map(Math.ceil)),
    share: place.map((at) => at % 1),
  };
}

/**
 * Applies a change made at the working scale to the scan itself, at its own size, depth and channels.
 * Where the network changed nothing, and where `inside` is 0, the scan's samples are returned as they are.
 */
export function carry<Data extends Samples>(
  scan: Raster<Data>,
  before: Raster,
  after: Raster,
  strength: number,
  inside?: Raster,
): Raster<Data> {
  const { lines, changed } = changeAsLines(before, after);
  const result = copyOf(scan);
  const { width, height, channels, data } = result;
  const full = data instanceof Uint16Array ? 65535 : 255;
  const [across, down] = [neighbours(width, before.width), neighbours(height, before.height)];
  const line = new Float64Array(4);
  for (let y = 0, i = 0; y < height; y++) {
    const upper = down.first[y] * before.width;
    const lower = down.second[y] * before.width;
    const fy = down.share[y];
    for (let x = 0; x < width; x++, i++) {
      const a = upper + across.first[x];
      const b = upper + across.second[x];
      const c = lower + across.first[x];
      const d = lower + across.second[x];
      if (!(changed[a] | changed[b] | changed[c] | changed[d]) || inside?.data[i] === 0) continue;
      const fx = across.share[x];
      for (let k = 0; k < 4; k++) {
        const top = lines[4 * a + k] + fx * (lines[4 * b + k] - lines[4 * a + k]);
        const bottom = lines[4 * c + k] + fx * (lines[4 * d + k] - lines[4 * c + k]);
        line[k] = strength * (top + fy * (bottom - top));
      }
      if (channels < 3) line[0] = (77 * line[0] + 150 * line[1] + 29 * line[2]) / 256;
      for (let k = 0, at = i * channels; k < (channels < 3 ? 1 : 3); k++, at++) {
        data[at] = clamp(data[at] * (1 + line[3]) + (line[k] * full) / 255 + 0.5, 0, full);
      }
    }
  }
  return result;
}
