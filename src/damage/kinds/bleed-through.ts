import { clamp, smoothstep } from '../../base/numbers.ts';
import { boxBlur } from '../../image/blur.ts';
import { inkRange, levelsOf } from '../../image/levels.ts';
import { Noise } from '../../image/noise.ts';
import { type Box, toGrey } from '../../image/raster.ts';
import type { Canvas, Painter } from '../canvas.ts';
import { Patch } from '../shapes.ts';

/** The verso's ink behind `box`: mirrored, a little askew, and blurred by the paper. */
export function versoInk({ verso, unit, random }: Canvas, box: Box): Float32Array {
  const grey = toGrey(verso());
  const { paper, ink } = levelsOf(grey);
  const range = inkRange({ paper, ink });
  const step = random.uniform(0.85, 1.15) / unit;
  const skew = random.uniform(-0.06, 0.06);
  const [u0, v0] = [random.next() * grey.width, random.next() * grey.height];
  const wrap = (at: number, length: number): number => (at - length * Math.floor(at / length)) | 0;
  const values = new Float32Array(box.width * box.height);
  for (let x = 0; x < box.width; x++) {
    const column = wrap(u0 - x * step, grey.width);
    let row = wrap(v0 + x * skew * step, grey.height);
    for (let y = 0; y < box.height; y++) {
      // The verso's own grain does not come through.
      values[y * box.width + x] = clamp((1.15 * (paper - grey.data[(row | 0) * grey.width + column])) / range - 0.15);
      row += step;
      if (row >= grey.height) row %= grey.height;
    }
  }
  return boxBlur(values, box.width, unit * random.logUniform(0.6, 2.4));
}

/** Real writing from the other side of the leaf, soaked through unevenly. */
export const bleedThrough: Painter = (canvas, { x, y, size, strength }) => {
  const { random, unit } = canvas;
  const patch = new Patch(canvas, x, y, size * random.uniform(1, 2), size, { roughness: 0.12 });
  const { left, top, width } = patch.box;
  const behind = versoInk(canvas, patch.box);
  const soak = new Noise(random, unit * random.logUniform(5, 30));
  const mottling = random.uniform(0.05, 0.3);
  const dye = canvas.inkDye(random.next());
  while (patch.next()) {
    const { i, depth, column, row } = patch;
    const ink = behind[(row - top) * width + column - left];
    if (ink > 0.01)
      canvas.dye(i, dye, ink * smoothstep(0, 0.3 * size, depth) * strength * (1 + mottling * soak.at(column, row)));
  }
};
