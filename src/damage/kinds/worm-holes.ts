import { Noise } from '../../image/noise.ts';
import type { Point } from '../../image/polygon.ts';
import type { Painter } from '../canvas.ts';
import { cutHole, RIM } from '../hole.ts';
import { Trail, wanderingPath } from '../shapes.ts';

/** Round holes where a larva went through the leaf, and winding galleries where it went along it. */
export const wormHoles: Painter = (canvas, { x, y, size }) => {
  const { random, unit } = canvas;
  for (let left = random.integer(1, 3); left > 0; left--) {
    const centre: Point = [x + random.uniform(-28, 28) * unit, y + random.uniform(-12, 12) * unit];
    const round = random.chance(0.45);
    // A round hole is never as small as a dot, which a restorer must not learn to remove.
    const radius = round ? Math.max(4.2 * unit, 1.3 * size) : size;
    const length = round ? random.uniform(0, radius) : random.uniform(14, 55) * unit;
    const path = wanderingPath(canvas, centre, random.uniform(0, 2 * Math.PI), length, 0.14);
    const bite = new Noise(random, 12 * unit);
    const radii = path.map((_, n) => radius * (round ? 1 : 1 + 0.2 * bite.at(n * unit, 0)));
    cutHole(canvas, new Trail(canvas, path, radii, RIM * unit), 0.25);
  }
};
