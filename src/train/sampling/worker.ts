import { workerData } from 'piscina';
import type { Pack } from '../../corpus/pack.js';
import { PixelStore } from '../../corpus/store.js';
import type { Recipe } from '../recipe.js';
import { mixedBatches } from './mixed-batches.js';
import { readerBatches } from './reader-batches.js';
import { stripBatches } from './strip-batches.js';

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
