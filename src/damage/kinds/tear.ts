import { Noise } from '../../image/noise.ts';
import type { Painter } from '../canvas.ts';
import { cutHole, RIM } from '../hole.ts';
import { Patch, Trail, wanderingPath } from '../shapes.ts';

/** A split that runs across the line, or a piece torn from its edge. */
export const tear: Painter = (canvas, { x, y, size }) => {
  const { random, unit, image } = canvas;
  if (random.chance(0.4)) {
    // The piece comes from the nearer edge of a line; on a page it may come from anywhere.
    const edge = y < image.height / 2 ? 0 : image.height;
    const from = Math.abs(edge - y) <= 40 * unit ? edge : y;
    const options = { roughness: 0.25, fringe: RIM * unit };
    cutHole(
      canvas,
      new Patch(canvas, x, from, size * random.uniform(0.5, 1.2), size * random.uniform(1, 1.7), options),
      0.7,
    );
    return;
  }
  const path = wanderingPath(
    canvas,
    [x, y],
    Math.PI / 2 + random.uniform(-0.9, 0.9),
    random.uniform(60, 110) * unit,
    0.16,
  );
  const gap = new Noise(random, 22 * unit);
  const narrowing = random.uniform(-1, 1);
  const radii = path.map((_, n) => {
    const taper = 1 + narrowing * ((2 * n) / path.length - 1);
    return Math.max(0.6 * unit, 0.15 * size * taper * (1 + 0.3 * gap.at(n * unit, 0)));
  });
  cutHole(canvas, new Trail(canvas, path, radii, RIM * unit), 0.5);
};
