import type { Random } from '../../base/random.ts';
import { boxBlur } from '../../image/blur.ts';
import { type Point, paintOutside, polygonMask } from '../../image/polygon.ts';
import { copyOf, type Raster, wholeOf } from '../../image/raster.ts';
import type { Pair } from './pairs.ts';

/** A copy of a mask with its edge blurred. */
export function blurred(grey: Raster, radius: number): Raster {
  const levels = new Uint8ClampedArray(boxBlur(new Float32Array(grey.data), grey.width, radius));
  return { ...grey, data: new Uint8Array(levels.buffer) };
}

/** What is outside a polygon crop: white or black. */
export function paddingLevel(random: Random): number {
  return random.chance(0.7) ? 255 : 0;
}

/**
 * The pair as a line finder would cut it: a band with padding around it, whatever it holds. A network that sees padding
 * only around close writing takes bare paper inside it for an erasure, and draws there.
 */
export function looselyCropped({ clean, damaged, ...rest }: Pair, random: Random): Pair {
  const { width, height } = clean;
  const [left, right] = [0, 1].map(() => random.pick([0, random.uniform(1, 5)]));
  const columns = [left, width / 2, width - right];
  const [top, foot] = [0, 1].map(() => columns.map(() => 1.5 + 9 * random.next() ** 2));
  const band = [
    ...columns.map((x, i): Point => [x, top[i]]),
    ...columns.map((x, i): Point => [x, height - foot[i]]).reverse(),
  ];
  const inside = blurred(polygonMask(band, wholeOf(clean)), random.uniform(0, 0.3));
  const cut = (image: Raster, level: number): Raster => {
    const copy = copyOf(image);
    paintOutside(copy, inside, level);
    return copy;
  };
  const padding = paddingLevel(random);
  return {
    ...rest,
    clean: cut(clean, padding),
    damaged: { image: cut(damaged.image, padding), altered: cut(damaged.altered, 0), lost: cut(damaged.lost, 0) },
  };
}
