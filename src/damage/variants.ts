import { Random } from '../base/random.ts';
import type { Strip } from '../corpus/lines.ts';
import type { Raster } from '../image/raster.ts';
import { applyDamage, type Damaged } from './damage.ts';

export interface Variant extends Damaged {
  line: Strip;
  /** The line's place in the list that was given. */
  index: number;
  variant: number;
}

/** Each line's variants under the frozen benchmark profile. What bleeds through is another of the same lines. */
export function* benchmarkVariants(lines: readonly Strip[], count: number, seed: number): Generator<Variant> {
  for (const [index, line] of lines.entries()) {
    for (let variant = 0; variant < count; variant++) {
      const random = new Random(seed, line.manuscript, line.stem, 0, variant);
      const verso = (): Raster => lines[(index + random.integer(1, lines.length - 1)) % lines.length].image;
      yield { ...applyDamage(line.image, { verso }, random), line, index, variant };
    }
  }
}
