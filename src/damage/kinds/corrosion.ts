import { clamp, smoothstep } from '../../base/numbers.ts';
import { softBlur } from '../../image/blur.ts';
import { Noise } from '../../image/noise.ts';
import type { Painter } from '../canvas.ts';
import { Patch } from '../shapes.ts';

/** Iron-gall ink burns a brown halo into the paper, and at its worst the heart of a stroke drops out. */
export const corrosion: Painter = (canvas, { x, y, size, strength }) => {
  const { random, unit } = canvas;
  const patch = new Patch(canvas, x, y, size * random.uniform(1, 2), size, { roughness: 0.15 });
  const { left, top, width } = patch.box;
  const halo = softBlur(canvas.inkIn(patch.box), width, unit * random.uniform(2, 6));
  const dye = canvas.tinted([random.uniform(0.5, 0.9), 0.95, 1]);
  const cracks = new Noise(random, unit * random.uniform(3, 6), 2);
  const cracking = random.chance(0.35) ? random.uniform(0.9, 1.6) : Number.POSITIVE_INFINITY;
  while (patch.next()) {
    const { i, depth, column, row } = patch;
    const near = halo[(row - top) * width + column - left];
    const inside = smoothstep(0, 0.4 * size, depth);
    const ink = canvas.inkAt(i);
    canvas.dye(i, dye, strength * clamp(2.6 * near - 0.1) * inside * (1 - ink));
    if (ink > 0.75) canvas.blend(i, canvas.backing, 0.8 * inside * clamp(3 * (cracks.at(column, row) - cracking)));
  }
};
