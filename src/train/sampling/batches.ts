import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Piscina } from 'piscina';
import { inOrder, range } from '../../base/concurrency.ts';
import { packagePath } from '../../base/files.ts';
import type { Pack } from '../../corpus/pack.ts';
import { type Planned, reuseOf } from '../recipe.ts';

const AHEAD_PER_WORKER = 4;
/** A batch that is used again comes back after this many new ones, by when momentum has forgotten it. */
const REST = 8;

/** The batches from step `first` on, made in worker threads. Each depends on its step alone, not on who made it. */
export async function* batchesFrom<Batch>(
  first: number,
  pack: Pack,
  recipe: Planned,
  workers: number,
  { rank, size } = { rank: 0, size: 1 },
): AsyncGenerator<Batch> {
  // It holds only for threads that start later. With the usual small heap, a worker's pixel buffers set off a full
  // collection every few batches, and each one throws away the damage's compiled code.
  setFlagsFromString('--initial-old-space-size=128');
  const pool = new Piscina<number, Batch>({
    filename: packagePath('dist', 'train', 'sampling', 'worker.js'),
    workerData: { pack, recipe: { ...recipe, steps: recipe.steps * size } },
    minThreads: workers,
    maxThreads: workers,
    // This thread is inside libtorch for most of a step, so each worker must hold its next jobs already.
    concurrentTasksPerWorker: AHEAD_PER_WORKER,
    // Batches are made ahead, so they can wait for the moments in which a step leaves a core idle.
    niceIncrement: 10,
  });
  const reuse = reuseOf(recipe);
  const kept = (reuse - 1) * REST;
  const from = Math.max(0, Math.floor(first / reuse) - kept);
  const wanted = range(from, Math.ceil(recipe.steps / reuse));
  const recent: Batch[] = [];
  let step = from * reuse;
  try {
    for await (const batch of inOrder(wanted, workers * AHEAD_PER_WORKER, (n) => pool.run(n * size + rank))) {
      recent.unshift(batch);
      recent.splice(kept + 1);
      for (let use = 0; use < reuse; use++, step++) {
        if (step >= first && step < recipe.steps) yield recent[use * REST] ?? batch;
        // The pool hands out new jobs only when the event loop turns.
        await setImmediate();
      }
    }
  } finally {
    // A batch that arrives after its pool has gone is no fault, and must not hide the one that ended the run.
    await pool.on('error', () => {}).destroy();
  }
}
