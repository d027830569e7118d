import { clamp } from '../../base/numbers.ts';
import { Noise } from '../../image/noise.ts';
import type { Painter } from '../canvas.ts';
import { Patch } from '../shapes.ts';

/** Water browns the paper, and leaves what it carried in a tide line where it stopped. */
export const waterStain: Painter = (canvas, mark) => {
  const { x, y, size, strength, shape = [0.9, 1.6], colour = [0, 1], edge: edges = [1.2, 9] } = mark;
  const { random, unit } = canvas;
  const edge = unit * random.logUniform(...edges);
  const pool = new Patch(canvas, x, y + random.uniform(-0.5, 0.5) * size, size * random.uniform(...shape), size, {
    roughness: 0.2,
    fringe: edge,
  });
  const clouds = new Noise(random, unit * random.uniform(12, 40));
  const brown = random.uniform(...colour);
  const dye = canvas.tinted([0.95 - 0.45 * brown, 1, 1.05 + 0.55 * brown]);
  const tide = random.uniform(0.2, 1);
  const tideWidth = unit * random.uniform(2, 9);
  while (pool.next()) {
    const { i, depth, column, row } = pool;
    const line = tide / (1 + (Math.max(0, depth) / tideWidth) ** 2);
    canvas.dye(i, dye, strength * clamp(1 + depth / edge) * (0.65 + 0.12 * clouds.at(column, row) + line));
  }
};
