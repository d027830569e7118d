import { Piscina } from 'piscina';
import { inOrder, range } from '../../base/concurrency.js';
import { packagePath } from '../../base/files.js';
import type { Pack } from '../../corpus/pack.js';
import type { Planned } from '../recipe.js';

const AHEAD_PER_WORKER = 4;

/** The batches from step `first` on, made in worker threads. Each depends on its step alone, not on who made it. */
export async function* batchesFrom<Batch>(
  first: number,
  pack: Pack,
  recipe: Planned,
  workers: number,
  { rank, size } = { rank: 0, size: 1 },
): AsyncGenerator<Batch> {
  const pool = new Piscina<number, Batch>({
    filename: packagePath('dist', 'train', 'sampling', 'worker.js'),
    workerData: { pack, recipe: { ...recipe, steps: recipe.steps * size } },
    minThreads: workers,
    maxThreads: workers,
    // This thread is inside libtorch for most of a step, so each worker must hold its next jobs already.
    concurrentTasksPerWorker: AHEAD_PER_WORKER,
  });
  try {
    yield* inOrder(range(first, recipe.steps), workers * AHEAD_PER_WORKER, (step) => pool.run(step * size + rank));
  } finally {
    // A batch that arrives after its pool has gone is no fault, and must not hide the one that ended the run.
    await pool.on('error', () => {}).destroy();
  }
}
