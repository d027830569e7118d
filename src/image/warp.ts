import { blankRaster, type Raster, reflect } from './raster.ts';

/** Output pixel (x, y) comes from `(left[x] + y · slant[x], top[x] + y · step[x])` in the source. */
export interface Warp {
  height: number;
  left: Float32Array;
  top: Float32Array;
  slant: Float32Array;
  step: Float32Array;
}

/** Builds a warp from what each output column samples: the source point of its middle, and its step for each row. */
export function warpOf(
  width: number,
  height: number,
  column: (x: number) => { x: number; y: number; slant: number; step: number },
): Warp {
  const [left, top, slant, step] = [0, 1, 2, 3].map(() => new Float32Array(width));
  for (let x = 0; x < width; x++) {
    const middle = column(x);
    slant[x] = middle.slant;
    step[x] = middle.step;
    left[x] = middle.x - 0.5 - ((height - 1) / 2) * middle.slant;
    top[x] = middle.y - 0.5 - ((height - 1) / 2) * middle.step;
  }
  return { height, left, top, slant, step };
}

function between(data: Uint8Array, corner: number, right: number, below: number, fx: number, fy: number): number {
  const upper = (data[corner] << 8) + Math.imul(data[corner + right] - data[corner], fx);
  const lower = (data[corner + below] << 8) + Math.imul(data[corner + below + right] - data[corner + below], fx);
  return ((upper << 8) + Math.imul(lower - upper, fy) + 32768) >> 16;
}

/** Grey or RGB; bilinear, in 256ths of a pixel. Past the source's edges it gives the grey `outside`, or with none the source mirrored. */
export function warp(image: Raster, { height, left, top, slant, step }: Warp, outside?: number): Raster {
  // Sizes that came from rounding are doubles to the compiler, until this makes them integers.
  const [channels, columns, rows] = [image.channels | 0, image.width | 0, image.height | 0];
  const { data } = image;
  const width = left.length;
  const result = blankRaster(width, height, channels, outside);
  const out = result.data;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += channels) {
      const u = ((left[x] + y * slant[x]) * 256) | 0;
      const v = ((top[x] + y * step[x]) * 256) | 0;
      const x0 = u >> 8;
      const y0 = v >> 8;
      let corner = (y0 * columns + x0) * channels;
      let right = channels;
      let below = columns * channels;
      if (x0 < 0 || y0 < 0 || x0 + 1 >= columns || y0 + 1 >= rows) {
        if (outside !== undefined && (x0 < -1 || y0 < -1 || x0 >= columns || y0 >= rows)) continue;
        const column = reflect(x0, columns);
        const row = reflect(y0, rows);
        corner = (row * columns + column) * channels;
        right *= reflect(x0 + 1, columns) - column;
        below *= reflect(y0 + 1, rows) - row;
      }
      out[at] = between(data, corner, right, below, u & 255, v & 255);
      if (channels === 1) continue;
      out[at + 1] = between(data, corner + 1, right, below, u & 255, v & 255);
      out[at + 2] = between(data, corner + 2, right, below, u & 255, v & 255);
    }
  }
  return result;
}
