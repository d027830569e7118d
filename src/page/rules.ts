import { LINE_HEIGHT, type Raster } from '../image/raster.ts';
import { CELL, type Cells } from './cells.ts';

/** Edges are looked for at every second pixel across them, and at every fourth along them. */
const [ACROSS, ALONG] = [2, 4];
/** An edge is a step of this share of the light, in blue or green, which gold, red and black all take. */
const MIN_STEP = 0.1;
/** No letter runs straight for this many lines' heights, upright or along the line. */
const [MIN_UPRIGHT, MIN_LEVEL] = [1.6, 4];

/** 1 on the cells that a long straight edge runs through: frames, rulings, bands of gold and the edges of the leaf. */
export function findRules({ width, height, data }: Raster, cells: Cells): Float32Array {
  const rules = new Float32Array(cells.width * cells.height);
  for (const upright of [true, false]) {
    const [breadth, length] = upright ? [width, height] : [height, width];
    const [sideways, onwards] = upright ? [3, 3 * width] : [3 * width, 3];
    const shortest = LINE_HEIGHT * (upright ? MIN_UPRIGHT : MIN_LEVEL);
    for (let u = 2; u < breadth - 2; u += ACROSS) {
      for (let v = 0, start = 0, sign = 0; v < length + ALONG; v += ALONG) {
        const at = u * sideways + v * onwards;
        const one = v < length ? data[at - 2 * sideways + 1] + data[at - 2 * sideways + 2] : 0;
        const other = v < length ? data[at + 2 * sideways + 1] + data[at + 2 * sideways + 2] : 0;
        const own = Math.abs(one - other) > 12 + MIN_STEP * Math.max(one, other) ? Math.sign(one - other) : 0;
        if (own === sign) continue;
        if (sign !== 0 && v - start >= shortest) {
          for (let w = start; w < Math.min(v, length); w += ALONG) {
            const [x, y] = upright ? [u, w] : [w, u];
            rules[Math.floor(y / CELL) * cells.width + Math.floor(x / CELL)] = 1;
          }
        }
        start = v;
        sign = own;
      }
    }
  }
  return rules;
}
