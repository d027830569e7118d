import { Random } from '../../base/random.ts';
import type { Region } from '../../corpus/pack.ts';
import { LINE_HEIGHT } from '../../image/raster.ts';

/** Draws regions so that a manuscript's share grows with the square root of its size: small hands are seen too. */
export class Balanced<T extends Region> {
  private readonly groups: Map<string, T[]>;
  private readonly weights: Record<string, number> = {};
  readonly items: T[];

  constructor(items: T[]) {
    this.items = items;
    this.groups = Map.groupBy(items, (item) => item.manuscript);
    for (const [manuscript, group] of this.groups) this.weights[manuscript] = Math.sqrt(group.length);
  }

  /** `weight` if there is anything to draw, else 0. */
  share(weight: number): number {
    return this.items.length ? weight : 0;
  }

  draw(random: Random): T {
    return random.pick(this.groups.get(random.weighted(this.weights)) as T[]);
  }
}

export function workingWidth({ box }: Region): number {
  return (box.width * LINE_HEIGHT) / box.height;
}

const STEPS_PER_GROUP = 8;

/**
 * Draws the lines of several steps at once, and gives each step those of like width, so that little of a batch is
 * padding. It depends on the seed and the step alone.
 */
export function linesOfLikeWidth<T extends Region>(
  seed: number,
  step: number,
  count: number,
  draw: (random: Random) => T,
): T[] {
  const random = new Random(seed, 'lines', Math.floor(step / STEPS_PER_GROUP));
  const lines = Array.from({ length: count * STEPS_PER_GROUP }, () => draw(random));
  lines.sort((a, b) => workingWidth(a) - workingWidth(b));
  const order = random.shuffled(Array.from({ length: STEPS_PER_GROUP }, (_, i) => i));
  const start = order[step % STEPS_PER_GROUP] * count;
  return lines.slice(start, start + count);
}
