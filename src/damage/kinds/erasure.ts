import { clamp, smoothstep } from '../../base/numbers.ts';
import { Noise } from '../../image/noise.ts';
import type { Painter } from '../canvas.ts';
import { Patch } from '../shapes.ts';

/** Rubbing or scraping takes the ink off in streaks and leaves a smudge. Past a strength of 1, nothing is left. */
export const erasure: Painter = (canvas, { x, y, size, strength }) => {
  const { random, unit } = canvas;
  const radius = size * random.uniform(0.6, 1);
  const patch = new Patch(canvas, x, y, size * random.uniform(0.9, 1.5), radius, { roughness: 0.2 });
  const { colour, grain } = canvas.paperIn(patch.box);
  const streaks = new Noise(random, unit * random.uniform(3, 7), random.uniform(1, 4));
  const smudge = random.uniform(-14, 5);
  while (patch.next()) {
    const { i, depth, column, row } = patch;
    const streak = streaks.at(column, row);
    const amount = smoothstep(0, 0.35 * radius, depth) * clamp(strength + 0.13 * streak);
    // The paper is replaced too: if only the strokes were, their ghost would give the answer away.
    canvas.blend(i, colour, amount, smudge * (1 + 0.25 * streak) + 3.4 * grain * (random.next() - 0.5));
    if (amount > 0.94) canvas.lost[i] = 255;
  }
};
