import { workerData } from 'piscina';
import type { Pack } from '../../corpus/pack.ts';
import { PixelStore } from '../../corpus/store.ts';
import type { Recipe } from '../recipe.ts';
import { mixedBatches } from './mixed-batches.ts';
import { readerBatches } from './reader-batches.ts';
import { stripBatches } from './strip-batches.ts';

const { pack, recipe } = workerData as { pack: Pack; recipe: Recipe };
let batchAt: ((step: number) => unknown) | undefined;

function sampler(store: PixelStore): (step: number) => unknown {
  if (recipe.task === 'read') return readerBatches(pack, store, recipe);
  const { sampling } = recipe;
  return sampling.kind === 'mixed'
    ? mixedBatches(pack, store, recipe, sampling)
    : stripBatches(pack, store, recipe, sampling);
}

export default function makeBatch(step: number): unknown {
  batchAt ??= sampler(new PixelStore(pack.path, 'r'));
  return batchAt(step);
}
