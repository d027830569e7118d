import { clamp } from '../base/numbers.ts';
import { Noise } from '../image/noise.ts';
import type { Canvas } from './canvas.ts';
import { coverage, type Shape } from './shapes.ts';

/** How far outside a hole its rim reaches, in units. */
export const RIM = 3;

/** Cuts a shape out of the leaf. Its edge frays by `fraying` units, and shows bare fibres or dirt, and casts a shadow. */
export function cutHole(canvas: Canvas, shape: Shape, fraying: number): void {
  const { random, unit, backing, paper } = canvas;
  const fibres = new Noise(random, 5 * unit);
  const light = new Noise(random, 30 * unit);
  const bare = random.chance(0.5) ? random.uniform(0.2, 0.8) : 0;
  const dirt = bare ? 0 : random.uniform(0, 0.35);
  const dirtDye = canvas.tinted([0.8, 0.95, 1]);
  const shadow = random.uniform(0, 0.35) * backing[1];
  const grain = random.uniform(0, 7);
  while (shape.next()) {
    const { i, depth: smooth, column: x, row: y } = shape;
    const depth = smooth + fraying * unit * clamp(fibres.at(x, y), -2, 1.5);
    const cut = coverage(canvas, depth);
    if (cut < 1) {
      const rim = clamp(1 + depth / (2 * unit)) * clamp(RIM + smooth / unit);
      if (bare) canvas.blend(i, paper, bare * rim, 10);
      else canvas.dye(i, dirtDye, dirt * rim);
    }
    if (cut === 0) continue;
    const lit = light.at(x, y);
    const shade = 1.5 * lit - shadow * clamp(0.5 + 0.5 * lit) * clamp(1 - depth / (3.5 * unit));
    canvas.blend(i, backing, cut, shade + grain * (random.next() - 0.5));
    if (cut > 0.5) canvas.lost[i] = 255;
  }
}
