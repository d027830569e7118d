import { clamp, smoothstep } from '../../base/numbers.js';
import type { Random } from '../../base/random.js';
import { Canvas } from '../../damage/canvas.js';
import { versoInk } from '../../damage/kinds/bleed-through.js';
import { blob } from '../../damage/shapes.js';
import { softBlur } from '../../image/blur.js';
import { Noise } from '../../image/noise.js';
import { LINE_HEIGHT, type Raster } from '../../image/raster.js';
import { mirrored } from '../../image/turn.js';
import type { CleanSample } from './clean-samples.js';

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
    const patch = blob(canvas, x, y, size * random.uniform(1, 2.2), size, { roughness: 0.2 });
    const { box } = patch;
    const ink = softBlur(versoInk(canvas, box), box.width, random.logUniform(0.8, 3));
    const [blotches, specks] = [random.logUniform(8, 30), random.uniform(2.5, 6)].map((px) => new Noise(random, px));
    const [strength, blotching] = [random.uniform(0.35, 1.1), random.uniform(0.1, 0.5)];
    const speckling = random.chance(0.45) ? random.uniform(0.3, 0.9) : 0.05;
    patch.each((i, depth, column, row) => {
      if (inside && inside.data[i] < 255) return;
      const uneven = (1 + blotching * blotches.at(column, row)) * (1 + speckling * specks.at(column, row));
      const amount = strength * ink[(row - box.top) * box.width + column - box.left] * uneven;
      canvas.dye(i, dye, clamp(amount * smoothstep(0, 0.5 * size, depth), 0, 0.6));
    });
  }
  return canvas.image;
}
