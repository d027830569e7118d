import { clamp } from '../../base/numbers.ts';
import { Noise } from '../../image/noise.ts';
import { scaled } from '../../image/raster.ts';
import type { Painter } from '../canvas.ts';
import { coverage, Patch } from '../shapes.ts';

/** A drop of the line's own ink, with a halo. Below a strength of 1 it is thin, and the strokes show through it. */
export const inkBlot: Painter = (canvas, { x, y, size, strength, shape = [0.9, 1.5] }) => {
  const { random, unit } = canvas;
  const halo = unit * random.uniform(1, 5);
  const drop = new Patch(canvas, x, y, size * random.uniform(...shape), size, {
    roughness: random.uniform(0.08, 0.25),
    fringe: halo,
  });
  const pooling = new Noise(random, size);
  const colour = scaled(canvas.ink, random.uniform(0.75, 1.15));
  const dye = canvas.inkDye(1);
  const haloStrength = random.uniform(0, 0.45);
  while (drop.next()) {
    const { i, depth, column, row } = drop;
    const covered = coverage(canvas, depth);
    if (covered < 1) canvas.dye(i, dye, haloStrength * (1 - covered) * clamp(1 + depth / halo) ** 2);
    const pool = pooling.at(column, row);
    const opacity = covered * clamp(strength + 0.07 * pool);
    canvas.blend(i, colour, opacity, -3 * pool + 5 * (random.next() - 0.5));
    if (opacity > 0.92) canvas.lost[i] = 255;
  }
};
