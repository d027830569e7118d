import { clamp } from '../../base/numbers.ts';
import { Noise } from '../../image/noise.ts';
import { scaled } from '../../image/raster.ts';
import type { Painter } from '../canvas.ts';
import { coverage } from '../shapes.ts';

/** A straight repair strip: tissue that veils the writing, or tape whose glue has gone brown. */
export const tape: Painter = (canvas, { x, y, size, strength }) => {
  const { random, unit, image } = canvas;
  const angle = random.pick([0, Math.PI / 2]) + random.uniform(-0.25, 0.25);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const length = size * random.uniform(1.5, 5);
  const tissue = random.chance(0.5);
  const veil = scaled(canvas.paper, random.uniform(0.95, 1.15));
  const glue = canvas.tinted([random.uniform(0.3, 0.6), 0.65, 1]);
  const fibres = new Noise(random, unit * random.logUniform(4, 30), 2);
  const [across, down] = [Math.abs(cos), Math.abs(sin)];
  const box = canvas.around(x, y, across * length + down * size + 2, down * length + across * size + 2);
  for (let row = box.top; row < box.top + box.height; row++) {
    for (let column = box.left; column < box.left + box.width; column++) {
      const along = (column - x) * cos + (row - y) * sin;
      const depth = Math.min(length - Math.abs(along), size - Math.abs((row - y) * cos - (column - x) * sin));
      const covered = coverage(canvas, depth);
      if (covered === 0) continue;
      const i = row * image.width + column;
      const amount = covered * strength * (1 + 0.1 * fibres.at(column, row));
      if (tissue) canvas.blend(i, veil, clamp(amount, 0, 0.85));
      else canvas.dye(i, glue, 0.8 * amount);
      // Dirt gathers along the edge.
      canvas.dye(i, glue, 0.2 * strength * covered * clamp(1 - depth / (2 * unit)));
    }
  }
};
