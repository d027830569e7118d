import { roundUp } from '../../base/numbers.ts';
import { Random } from '../../base/random.ts';
import type { Pack, PackedLine } from '../../corpus/pack.ts';
import type { PixelStore } from '../../corpus/store.ts';
import { applyDamage } from '../../damage/damage.ts';
import { profileOf } from '../../damage/profiles.ts';
import { tonesOf } from '../../image/levels.ts';
import { STRIP_WIDTH, toPublishedHeight } from '../../image/pillow-resize.ts';
import { type Raster, toRgb } from '../../image/raster.ts';
import { restorerNetwork } from '../../nets/architecture.ts';
import type { RestorerRecipe, StripSampling } from '../recipe.ts';
import { collate, type PairBatch } from './pairs.ts';

export function stepsPerEpoch(pack: Pack, { batch, variants }: StripSampling): number {
  return Math.ceil((pack.lines.filter((line) => !line.damaged).length * variants) / batch);
}

function stripOf(store: PixelStore, { sheet }: PackedLine): Raster {
  // Only a rendered line is not at the published height already.
  return toPublishedHeight(toRgb(store.read(sheet)));
}

/** Returns a function from a step to its batch. Each epoch goes once through every variant of every line. */
export function stripBatches(
  pack: Pack,
  store: PixelStore,
  recipe: RestorerRecipe,
  sampling: StripSampling,
): (step: number) => PairBatch[] {
  const lines = pack.lines.filter((line) => !line.damaged);
  const { multiple } = restorerNetwork(recipe.architecture);
  const steps = stepsPerEpoch(pack, sampling);
  const draws = Array.from({ length: lines.length * sampling.variants }, (_, i) => i);
  let shuffled = { epoch: -1, order: draws };

  return (step) => {
    const epoch = Math.floor(step / steps);
    if (shuffled.epoch !== epoch) shuffled = { epoch, order: new Random(recipe.seed, 'epoch', epoch).shuffled(draws) };
    const start = (step % steps) * sampling.batch;
    const pairs = shuffled.order.slice(start, start + sampling.batch).map((draw) => {
      const [index, variant] = [draw % lines.length, Math.floor(draw / lines.length)];
      const random = new Random(recipe.seed, index, epoch, variant);
      const clean = stripOf(store, lines[index]);
      const settings = {
        profile: profileOf(recipe.damage.profile),
        kinds: recipe.damage.kinds,
        verso: () => stripOf(store, random.pick(lines)),
      };
      const damaged = applyDamage(clean, settings, random);
      return {
        clean,
        damaged,
        unit: recipe.architecture.kind === 'compact' ? tonesOf(damaged.image).paper : undefined,
        text: recipe.loss.critic && lines[index].text,
      };
    });
    return [collate(pairs, roundUp(Math.max(STRIP_WIDTH, ...pairs.map((pair) => pair.clean.width)), multiple))];
  };
}
