import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { openDataset } from '../../src/corpus/dataset.ts';
import { packTrainingData } from '../../src/corpus/pack.ts';
import { openDevice } from '../../src/engine/torch/device.ts';
import { saveModel } from '../../src/nets/model-file.ts';
import { loadRecipe, type Planned, type RestorerRecipe, stripsOf } from '../../src/train/recipe.ts';
import { batchesFrom } from '../../src/train/sampling/batches.ts';
import type { PairBatch } from '../../src/train/sampling/pairs.ts';
import { startingModel } from '../../src/train/starting-model.ts';
import { root } from '../inputs.ts';
import { built, corpusPath, PYTHON, row } from '../support.ts';

const PEERS = { float32: 'PyTorch, float32', bfloat16: 'PyTorch, bfloat16 and channels-last' };

class Enough extends Error {}

/** Seconds a step, without the start and the validation. */
async function ours(file: string, steps: number, warmUp: number): Promise<number> {
  const { train } = await built<typeof import('../../src/index.ts')>('index.js');
  const ends: number[] = [];
  const onProgress = (): void => {
    if (ends.push(performance.now()) === steps) throw new Enough();
  };
  await train([corpusPath('manuscripts')], `${file} run`, { recipe: file, onProgress }).catch((error) => {
    if (!(error instanceof Enough)) throw error;
  });
  return (ends[steps - 1] - ends[warmUp - 1]) / 1000 / (steps - warmUp);
}

/** PyTorch gets the same batches, made meanwhile by the same sampler in one thread, as from a data loader. */
async function theirs(args: string[], batches: AsyncIterable<PairBatch[]>): Promise<number> {
  const python = spawn(PYTHON, ['bench/peers/training_step.py', ...args], { stdio: ['pipe', 'pipe', 'inherit'] });
  for await (const step of batches) {
    const arrays = step.map(({ clean, damaged, units, masks: { real, altered, lost, unguessable, barren } }) =>
      Object.entries({ clean, damaged, units, real, altered, lost, unguessable, barren }),
    );
    const head = Buffer.from(
      `....${JSON.stringify(arrays.map((batch) => Object.fromEntries(batch.map(([name, { shape }]) => [name, shape]))))}`,
    );
    head.writeUInt32LE(head.length - 4);
    const bytes = arrays.flat().map(([, { data }]) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    if (!python.stdin.write(Buffer.concat([head, ...bytes]))) await once(python.stdin, 'drain');
  }
  python.stdin.end();
  return Number(await text(python.stdout));
}

export async function benchTraining(): Promise<void> {
  const [compact, generator] = (await Promise.all(['compact-pixels', 'unimodal'].map(loadRecipe))) as RestorerRecipe[];
  const cases = {
    compact: { recipe: { ...compact, rendered: 0, select: 'psnr' }, steps: 104, warmUp: 24 },
    'the 31.04 M generator, 2 strips': {
      recipe: { ...generator, loss: { pixels: 1 }, sampling: { ...generator.sampling, batch: 2 } },
      steps: 5,
      warmUp: 2,
    },
  };
  for (const [name, { recipe: unplanned, steps, warmUp }] of Object.entries(cases)) {
    const recipe = { ...unplanned, steps: 1000 } as Planned;
    const [file, weights] = ['json', 'safetensors'].map((ending) =>
      join(root, `${recipe.architecture.kind}.${ending}`),
    );
    await writeFile(file, JSON.stringify(recipe));
    await saveModel(weights, startingModel(recipe, []));
    const own = await ours(file, steps, warmUp);
    const scans = await openDataset([corpusPath('manuscripts')], recipe.seed);
    const pack = await packTrainingData(
      scans,
      { count: 0, sentences: [], fonts: [], seed: 0 },
      `${file} pixels`,
      stripsOf(recipe) !== undefined,
    );
    for (const [precision, label] of Object.entries(PEERS)) {
      // Where bfloat16 is emulated it takes ten times as long, and is nobody's choice.
      if (precision === 'bfloat16' && !openDevice().bfloat16) continue;
      const peer = await theirs(
        [file, weights, precision, `${warmUp}`],
        batchesFrom<PairBatch[]>(0, pack, { ...recipe, steps }, 1),
      );
      row(
        `a training step of ${name}`,
        `${(1000 * own).toFixed(0)} ms`,
        `${label}: ${(1000 * peer).toFixed(0)}`,
        peer / own,
      );
    }
  }
}
