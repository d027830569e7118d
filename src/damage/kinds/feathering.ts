import { clamp, smoothstep } from '../../base/numbers.ts';
import { softBlur } from '../../image/blur.ts';
import { Noise } from '../../image/noise.ts';
import type { Painter } from '../canvas.ts';
import { Patch } from '../shapes.ts';

/** Damp draws the ink out of its strokes along the paper's fibres. */
export const feathering: Painter = (canvas, { x, y, size, strength }) => {
  const { random, unit } = canvas;
  const patch = new Patch(canvas, x, y, size * random.uniform(1, 1.8), size, { roughness: 0.15 });
  const { left, top, width } = patch.box;
  const spread = softBlur(canvas.inkIn(patch.box), width, unit * random.uniform(1, 2.6));
  const fibres = new Noise(random, unit * random.uniform(2.5, 5), random.uniform(1, 2.5));
  const dye = canvas.inkDye(random.next());
  const fraying = random.uniform(0.1, 0.35);
  while (patch.next()) {
    const { i, depth, column, row } = patch;
    const near = spread[(row - top) * width + column - left] - 0.05;
    if (near <= 0) continue;
    const wet = clamp(2.4 * near * (1 + fraying * fibres.at(column, row))) * smoothstep(0, 0.4 * size, depth);
    canvas.dye(i, dye, strength * wet * (1 - canvas.inkAt(i)));
  }
};
