import { clamp } from '../../base/numbers.ts';
import type { Random } from '../../base/random.ts';
import { levelsOf } from '../../image/levels.ts';
import { luma, type Raster } from '../../image/raster.ts';

/** Another paper, lamp and scanner, in place: a tint, an exposure, ink that is paler or darker throughout, or grey. */
export function recolour(image: Raster, random: Random): void {
  const { data } = image;
  if (random.chance(0.55)) {
    const paper = Math.max(60, levelsOf(image).paper);
    const exposure = random.chance(0.6) ? clamp((262 - 130 * random.next() ** 1.5) / paper, 0.6, 1.6) : 1;
    const contrast = random.chance(0.14) ? random.uniform(0.45, 0.8) : random.uniform(0.85, 1.3);
    const [warmth, greenness] = [random.uniform(-0.05, 0.07), random.uniform(-0.015, 0.025)];
    for (const [c, tint] of [1 + warmth, 1 + greenness, 1 - 1.3 * warmth].entries()) {
      const table = Uint8ClampedArray.from(
        { length: 256 },
        (_, level) => exposure * tint * (paper + contrast * (level - paper)),
      );
      for (let at = c; at < data.length; at += 3) data[at] = table[data[at]];
    }
  }
  if (!random.chance(0.12)) return;
  for (let at = 0; at < data.length; at += 3)
    data[at] = data[at + 1] = data[at + 2] = luma(data[at], data[at + 1], data[at + 2]);
}
