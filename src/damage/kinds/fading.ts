import { clamp, smoothstep } from '../../base/numbers.ts';
import { Noise } from '../../image/noise.ts';
import type { Painter } from '../canvas.ts';
import { Patch } from '../shapes.ts';

/** The strokes pale and brown, and flakes of ink drop out of them. The paper is not touched, and a trace always stays. */
export const fading: Painter = (canvas, { x, y, size, strength }) => {
  const { random, unit } = canvas;
  const patch = new Patch(canvas, x, y, size * random.uniform(1, 2.2), size, { roughness: 0.18 });
  const [red, green, blue] = canvas.paperIn(patch.box).colour;
  const browning = random.uniform(0, 14);
  const [warmer, , cooler] = canvas.tinted([0.4 * browning, 0, -browning]);
  const paper = [red + warmer, green, blue + cooler] as const;
  const wear = new Noise(random, unit * random.uniform(12, 30));
  const flakes = new Noise(random, unit * random.uniform(3, 7));
  const flaking = random.chance(0.55) ? random.uniform(0.2, 0.6) : 0;
  while (patch.next()) {
    const { i, depth, column, row } = patch;
    const stroke = smoothstep(0.04, 0.22, canvas.inkAt(i));
    if (stroke === 0) continue;
    const flake = flaking * (smoothstep(-0.1, 0.6, flakes.at(column, row)) - 0.45);
    const amount = clamp(strength + 0.08 * wear.at(column, row) + flake, 0, 0.9);
    canvas.blend(i, paper, amount * stroke * smoothstep(0, 0.35 * size, depth));
  }
};
