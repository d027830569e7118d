import type { Random } from '../../base/random.ts';
import { Noise } from '../../image/noise.ts';
import type { Box } from '../../image/raster.ts';
import { type Warp, warpOf } from '../../image/warp.ts';

/**
 * Maps `box` onto `width` × `height` as another hand might have written it: the slant, size, pace and baseline
 * wander along the line. At a `looseness` of 0 it is a plain resize.
 */
export function handWarp(box: Box, width: number, height: number, looseness: number, random: Random): Warp {
  const wander = (size: number): Noise => new Noise(random, size * random.uniform(0.7, 1.5));
  const [pace, baseline, lean, size] = [wander(40), wander(60), wander(70), wander(60)];
  const step = (box.height / height) * (1 + looseness * random.uniform(-0.08, 0.3));
  const slant = looseness * random.uniform(-0.3, 0.3);
  const lift = looseness * random.uniform(-0.07, 0.07);
  const tilt = looseness * random.uniform(-0.2, 0.2);
  return warpOf(width, height, (x) => {
    const along = (x + 0.5) / width;
    const drift = lift + tilt * (along - 0.5) + looseness * 0.028 * baseline.at(x, 0);
    // The pace settles at both ends, so that no letter is pushed out.
    const hurry = looseness * 0.035 * box.height * pace.at(x, 0) * Math.min(1, x / 24, (width - x) / 24);
    return {
      x: box.left + along * box.width + hurry,
      y: box.top + box.height * (0.5 + drift),
      slant: step * (slant + looseness * 0.07 * lean.at(x, 0)),
      step: step * (1 + looseness * 0.06 * size.at(x, 0)),
    };
  });
}
