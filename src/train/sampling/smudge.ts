import { clamp, smoothstep } from '../../base/numbers.ts';
import type { Random } from '../../base/random.ts';
import { Canvas } from '../../damage/canvas.ts';
import { versoInk } from '../../damage/kinds/bleed-through.ts';
import { Patch } from '../../damage/shapes.ts';
import { softBlur } from '../../image/blur.ts';
import { Noise } from '../../image/noise.ts';
import { LINE_HEIGHT, type Raster } from '../../image/raster.ts';
import { mirrored } from '../../image/turn.ts';
import type { CleanSample } from './clean-samples.ts';

/** One smudge for about this many pixels. */
const AREA = 64 * 200;

/** A copy with patches of `writing` as blurred as a washed-out word, or as speckled as the facing page's offset. */
export function smudged(image: Raster, { lineHeight, inside }: CleanSample, writing: Raster, random: Random): Raster {
  const { width, height } = image;
  const unit = (lineHeight / LINE_HEIGHT) * random.logUniform(0.9, 1.8);
  const source = random.chance(0.5) ? mirrored(writing) : writing;
  const canvas = new Canvas(image, unit, () => source, random);
  const dye = canvas.inkDye(random.next());
  for (let left = (width * height) / AREA; left > 0; left--) {
    const size = unit * random.logUniform(12, 34);
    const [x, y] = [random.uniform(0, width), height * random.uniform(0.2, 0.8)];
    const patch = new Patch(canvas, x, y, size * random.uniform(1, 2.2), size, { roughness: 0.2 });
    const { box } = patch;
    const ink = softBlur(versoInk(canvas, box), box.width, random.logUniform(0.8, 3));
    const [blotches, specks] = [random.logUniform(8, 30), random.uniform(2.5, 6)].map((px) => new Noise(random, px));
    const [strength, blotching] = [random.uniform(0.35, 1.1), random.uniform(0.1, 0.5)];
    const speckling = random.chance(0.45) ? random.uniform(0.3, 0.9) : 0.05;
    while (patch.next()) {
      const { i, depth, column, row } = patch;
      if (inside && inside.data[i] < 255) continue;
      const uneven = (1 + blotching * blotches.at(column, row)) * (1 + speckling * specks.at(column, row));
      const amount = strength * ink[(row - box.top) * box.width + column - box.left] * uneven;
      canvas.dye(i, dye, clamp(amount * smoothstep(0, 0.5 * size, depth), 0, 0.6));
    }
  }
  return canvas.image;
}
