import { clamp } from '../base/numbers.ts';
import { copyOf, type Raster, type Samples, toGrey } from '../image/raster.ts';

/** Below this variance, in levels squared, a neighbourhood is too flat to show how its detail was changed. */
const FLAT = 40;
const MAX_DETAIL_GAIN = 2.5;

export interface Carrying {
  strength?: number;
  /** Where this mask of the scan's size is 0, the scan is left as it is. */
  allowed?: Raster;
  /** Drops the grain of flat places, which is otherwise kept. */
  even?: boolean;
}

/** One working row's change, as `gain × pixel + offset[channel]`: four values a pixel, all zero where nothing changed. */
interface Row {
  index: number;
  lines: Float32Array;
  changed: Uint8Array;
  any: boolean;
}

/**
 * Returns a function from a working row's index to its change. The gain is the slope of `after` on `before` over 3 × 3
 * pixels, less one. It is −1 at the edge of a filled hole, so the scan's sharp edge is replaced, and positive on a faded
 * stroke, so its detail is kept. Rows must be asked for in order, and only the last two are held.
 */
function changeByRows(before: Raster, after: Raster, flatSlope: number): (index: number) => Row {
  const { width, data: from } = before;
  const to = after.data;
  const [x, y] = [toGrey(before).data, toGrey(after).data];
  const rows = [0, 1].map(
    (): Row => ({ index: -1, lines: new Float32Array(4 * width), changed: new Uint8Array(width), any: false }),
  );
  return (index) => {
    const row = rows[index & 1];
    if (row.index === index) return row;
    const { lines, changed } = row;
    if (row.any) for (const values of [lines, changed]) values.fill(0);
    row.index = index;
    row.any = fitRow(from, to, x, y, width, index, flatSlope, lines, changed);
    return row;
  };
}

/** Fills a row's `lines` and `changed` from the RGB pixels and their grey levels, and says whether any changed. */
function fitRow(
  from: Uint8Array,
  to: Uint8Array,
  x: Uint8Array,
  y: Uint8Array,
  width: number,
  index: number,
  flatSlope: number,
  lines: Float32Array,
  changed: Uint8Array,
): boolean {
  const height = x.length / width;
  let any = false;
  for (let column = 0, at = 3 * index * width; column < width; column++, at += 3) {
    if (from[at] === to[at] && from[at + 1] === to[at + 1] && from[at + 2] === to[at + 2]) continue;
    let sumX = 0;
    let sumY = 0;
    let sumXX = 0;
    let sumXY = 0;
    for (let v = -1; v <= 1; v++) {
      const start = clamp(index + v, 0, height - 1) * width;
      for (let u = -1; u <= 1; u++) {
        const near = start + clamp(column + u, 0, width - 1);
        sumX += x[near];
        sumY += y[near];
        sumXX += x[near] * x[near];
        sumXY += x[near] * y[near];
      }
    }
    const slope = (9 * sumXY - sumX * sumY + 81 * FLAT * flatSlope) / (9 * sumXX - sumX * sumX + 81 * FLAT);
    const gain = clamp(slope, 0, MAX_DETAIL_GAIN) - 1;
    lines[4 * column + 3] = gain;
    for (let c = 0; c < 3; c++) lines[4 * column + c] = to[at + c] - (1 + gain) * from[at + c];
    changed[column] = 1;
    any = true;
  }
  return any;
}

/** For each of `length` positions, the two working-scale positions around it and the share of the second. */
function neighbours(length: number, working: number): { first: Int32Array; second: Int32Array; share: Float32Array } {
  const [first, second, share] = [new Int32Array(length), new Int32Array(length), new Float32Array(length)];
  for (let i = 0; i < length; i++) {
    const place = Math.fround(clamp(((i + 0.5) * working) / length - 0.5, 0, working - 1));
    first[i] = place;
    second[i] = Math.ceil(place);
    share[i] = place - first[i];
  }
  return { first, second, share };
}

/** The change that lies the share `fy` of the way from one working row to the next. */
function mixRows(
  upper: Float32Array,
  upperChanged: Uint8Array,
  lower: Float32Array,
  lowerChanged: Uint8Array,
  fy: number,
  strength: number,
  lines: Float32Array,
  changed: Uint8Array,
): void {
  for (let x = 0; x < changed.length; x++) {
    const was = changed[x];
    changed[x] = upperChanged[x] | lowerChanged[x];
    if (!(was | changed[x])) continue;
    for (let k = 4 * x; k < 4 * x + 4; k++) lines[k] = strength * (upper[k] + fy * (lower[k] - upper[k]));
  }
}

/** Changes, in place, the row of the scan that begins at pixel `start`. */
function applyRow(
  data: Samples,
  channels: number,
  start: number,
  mask: Uint8Array | undefined,
  lines: Float32Array,
  changed: Uint8Array,
  first: Int32Array,
  second: Int32Array,
  share: Float32Array,
): void {
  const full = data.BYTES_PER_ELEMENT === 2 ? 65535 : 255;
  const scale = full / 255;
  for (let x = 0, i = start; x < first.length; x++, i++) {
    if (!(changed[first[x]] | changed[second[x]]) || (mask && !mask[i])) continue;
    const a = 4 * first[x];
    const b = 4 * second[x];
    const fx = share[x];
    const gain = 1 + lines[a + 3] + fx * (lines[b + 3] - lines[a + 3]);
    const red = scale * (lines[a] + fx * (lines[b] - lines[a]));
    const green = scale * (lines[a + 1] + fx * (lines[b + 1] - lines[a + 1]));
    const blue = scale * (lines[a + 2] + fx * (lines[b + 2] - lines[a + 2]));
    const at = i * channels;
    data[at] = clamp(
      data[at] * gain + (channels < 3 ? (77 * red + 150 * green + 29 * blue) / 256 : red) + 0.5,
      0,
      full,
    );
    if (channels < 3) continue;
    data[at + 1] = clamp(data[at + 1] * gain + green + 0.5, 0, full);
    data[at + 2] = clamp(data[at + 2] * gain + blue + 0.5, 0, full);
  }
}

/**
 * Applies a change made at the working scale to the scan itself, at its own size, depth and channels.
 * Where the network changed nothing, the scan's samples are returned as they are.
 */
export function carry<Data extends Samples>(
  scan: Raster<Data>,
  before: Raster,
  after: Raster,
  { strength = 1, allowed, even = false }: Carrying = {},
): Raster<Data> {
  const rowAt = changeByRows(before, after, even ? 0 : 1);
  const result = copyOf(scan);
  const { width, height, channels, data } = result;
  const { first, second, share } = neighbours(width, before.width);
  const down = neighbours(height, before.height);
  const [lines, changed] = [new Float32Array(4 * before.width), new Uint8Array(before.width)];
  for (let y = 0; y < height; y++) {
    const [upper, lower] = [rowAt(down.first[y]), rowAt(down.second[y])];
    if (!upper.any && !lower.any) continue;
    mixRows(upper.lines, upper.changed, lower.lines, lower.changed, down.share[y], strength, lines, changed);
    applyRow(data, channels, y * width, allowed?.data, lines, changed, first, second, share);
  }
  return result;
}
