import { smoothstep } from '../../base/numbers.ts';
import { Noise } from '../../image/noise.ts';
import type { Painter } from '../canvas.ts';
import { Patch } from '../shapes.ts';

/** A scatter of rusty spots. They are soft and see-through, which is what tells them from dots. */
export const foxing: Painter = (canvas, { x, y, size, strength, shape = [1, 1.3], colour = [0.3, 1] }) => {
  const { random, unit } = canvas;
  const rust = random.uniform(...colour);
  const dye = canvas.tinted([0.9 - 0.45 * rust, 1, 1.1 + 0.5 * rust]);
  const speckle = new Noise(random, 4 * unit);
  for (let left = random.integer(3, 9); left > 0; left--) {
    const radius = Math.max(3.5 * unit, size * random.logUniform(0.5, 1.6));
    const [across, down] = [random.uniform(-45, 45) * unit, random.uniform(-26, 26) * unit];
    const darkness = strength * random.uniform(0.5, 1);
    const spot = new Patch(canvas, x + across, y + down, radius * random.uniform(...shape), radius, {
      roughness: 0.17,
    });
    while (spot.next()) {
      const { i, depth, column, row } = spot;
      canvas.dye(i, dye, darkness * smoothstep(0, 0.8 * radius, depth) * (1 + 0.15 * speckle.at(column, row)));
    }
  }
};
