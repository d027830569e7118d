import { clamp, smoothstep } from '../../base/numbers.ts';
import { Noise } from '../../image/noise.ts';
import type { Painter } from '../canvas.ts';
import { Patch } from '../shapes.ts';

/** Grime, mould and smoke: clouds of dirt with a fine mottle in them, and no edge to speak of. */
export const soiling: Painter = (canvas, { x, y, size, strength, colour = [0, 1] }) => {
  const { random, unit } = canvas;
  const patch = new Patch(canvas, x, y, size * random.uniform(1, 2), size, { roughness: 0.25 });
  const clouds = new Noise(random, unit * random.logUniform(25, 160), random.uniform(1, 2));
  const mottle = new Noise(random, unit * random.logUniform(3, 16), random.logUniform(1, 4));
  const [cloudiness, mottling] = [random.uniform(0.15, 0.6), random.uniform(0.03, 0.3)];
  const brown = random.uniform(...colour);
  const dye = canvas.tinted([1 - 0.4 * brown, 1, 1 + 0.4 * brown]);
  while (patch.next()) {
    const { i, depth, column, row } = patch;
    const dirt = Math.max(0, 1 + cloudiness * clouds.at(column, row)) * (1 + mottling * mottle.at(column, row));
    canvas.dye(i, dye, clamp(strength * dirt * smoothstep(0, 0.6 * size, depth), 0, 0.65));
  }
};
