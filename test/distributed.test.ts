import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { Random } from '../src/base/random.ts';
import { openDataset } from '../src/corpus/dataset.ts';
import { packTrainingData } from '../src/corpus/pack.ts';
import { PixelStore } from '../src/corpus/store.ts';
import { buildGroup } from '../src/engine/torch/build.ts';
import { openDevice } from '../src/engine/torch/device.ts';
import { locateLibtorch } from '../src/engine/torch/locate.ts';
import { TorchOps } from '../src/engine/torch/ops.ts';
import { gradients, scope } from '../src/engine/torch/tensor.ts';
import { worldFrom } from '../src/engine/torch/world.ts';
import { restorerNetwork } from '../src/nets/architecture.ts';
import { digestOf, loadModel, saveModel } from '../src/nets/model-file.ts';
import { loadRecipe } from '../src/train/recipe.ts';
import { mixedBatches } from '../src/train/sampling/mixed-batches.ts';
import { startingModel } from '../src/train/starting-model.ts';
import { restorerLosses } from '../src/train/tasks/restore-loss.ts';
import { CLI, folder, livelyWeights, readTensors, recipeFile, relativeError, smallCorpus } from './support/helpers.ts';

const data = await smallCorpus();
const small = {
  architecture: { kind: 'compact', widths: [8, 8], down: [0, 1], up: [1] },
  sampling: { kind: 'mixed', windows: 1, lines: 1, undamagedShare: 0.1 },
  optimizer: { learningRate: 1e-3, fineTuneRate: 1e-3, betas: [0, 0.9], weightDecay: 0, warmup: 0, decay: 0 },
  rendered: 0,
  select: 'psnr',
};

beforeAll(() => void buildGroup(locateLibtorch(), false));

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return `${port}`;
}

const command = (out, ...args) => [CLI, 'train', data, '-o', out, '--threads', '1', ...args];
const outcome = async (child) => {
  const [told, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
  return { status, told: told.join('') };
};

/** Two processes, with the variables that srun sets. */
async function pair(argsOf) {
  const shared = { SLURM_STEP_NUM_TASKS: '2', SLURM_STEP_NODELIST: 'localhost', MASTER_PORT: await freePort() };
  return [0, 1].map((rank) =>
    spawn(process.execPath, argsOf(rank), { env: { ...process.env, ...shared, SLURM_PROCID: `${rank}` } }),
  );
}

test('two processes under torchrun give the gradients of one with both batches', async () => {
  const [file, out] = [recipeFile('compact-pixels', { ...small, steps: 1 }), folder()];
  const recipe = await loadRecipe(file);
  const network = restorerNetwork(recipe.architecture);
  const [weights, init] = [livelyWeights(network.parameters), join(folder(), 'init.safetensors')];
  await saveModel(init, { ...startingModel(recipe, []), weights });
  const torchrun = [
    '-m',
    'torch.distributed.run',
    '--no-python',
    '--nproc-per-node',
    '2',
    '--master-addr',
    '127.0.0.1',
    '--master-port',
    await freePort(),
  ];
  const run = await outcome(
    spawn(process.env.PYTHON, [...torchrun, process.execPath, ...command(out, '--recipe', file, '--init', init)]),
  );
  expect(run).toMatchObject({ status: 0, told: expect.stringContaining('in 2 processes') });

  const pack = await packTrainingData(await openDataset([data], recipe.seed), { count: 0 }, join(folder(), 'pixels'));
  const batches = await Promise.all(
    [0, 1].map(mixedBatches(pack, new PixelStore(pack.path, 'r'), recipe, recipe.sampling)),
  );
  const ops = TorchOps.upload(weights, 'cpu', { training: true, bfloat16: openDevice().bfloat16 });
  const parameters = [...ops.tensors.values()].map((tensor) => tensor.requireGrad());
  const gradientOf = (chosen) =>
    scope(() => {
      const losses = chosen.flatMap((batch) => [
        ...restorerLosses({ network, weights: recipe.loss, device: 'cpu' }, ops, batch, new Random()),
      ]);
      return gradients(losses.reduce((a, b) => a.add(b)).div(chosen.length), parameters).flatMap((tensor) => [
        ...tensor.toArray().data,
      ]);
    });
  // With a first beta of 0, Adam's first moment is the last gradient.
  const saved = readTensors(join(out, 'checkpoint.safetensors'));
  const theirs = [...ops.tensors.keys()].flatMap((name) => [...saved.get(`adam.first.${name}`).data]);
  expect(relativeError(theirs, gradientOf(batches))).toBeLessThan(1e-5);
  expect(relativeError(theirs, gradientOf(batches.slice(0, 1)))).toBeGreaterThan(0.05);
});

test.each([0, 1])(
  'when process %i is killed the other stops and says why, and --resume gives an unbroken run',
  async (victim) => {
    const recipe = recipeFile('compact-pixels', { ...small, steps: 60, validateEvery: 20 });
    const [whole, broken] = [folder(), folder()];
    const finish = async (...args) =>
      (await Promise.all((await pair(() => command(...args))).map(outcome))).map(({ status }) => status);
    expect(await finish(whole, '--recipe', recipe)).toEqual([0, 0]);
    const children = await pair(() => command(broken, '--recipe', recipe));
    const survivor = outcome(children[1 - victim]);
    while (!existsSync(join(broken, 'checkpoint.safetensors'))) await sleep(2);
    children[victim].kill('SIGKILL');
    expect(await survivor).toMatchObject({
      status: 1,
      told: expect.stringMatching(/tarmim: another of the 2 .* --resume/),
    });
    expect(await finish(broken, '--resume')).toEqual([0, 0]);
    const digests = await Promise.all(
      [whole, broken].map(async (out) => digestOf((await loadModel(join(out, 'last.safetensors'))).weights)),
    );
    expect(digests[1]).toBe(digests[0]);
    expect(JSON.parse(readFileSync(join(broken, 'history.json'), 'utf8')).step).toBe(60);
  },
);

test('processes that were given different recipes refuse to train together', async () => {
  const [recipe, out] = [recipeFile('compact-pixels', { ...small, steps: 2 }), folder()];
  const runs = await Promise.all(
    (await pair((rank) => command(out, '--recipe', recipe, '--seed', `${rank}`))).map(outcome),
  );
  expect(runs).toMatchObject(Array(2).fill({ status: 1, told: expect.stringContaining('differ in their recipe') }));
});

test("a launcher's variables are read, and a batch script is not taken for a group", () => {
  expect(worldFrom({ SLURM_NTASKS: '4', SLURM_PROCID: '0' })).toBeUndefined();
  const srun = { SLURM_STEP_ID: '0', SLURM_NTASKS: '4', SLURM_PROCID: '3', SLURM_LOCALID: '1', SLURM_JOB_ID: '123456' };
  expect(worldFrom({ ...srun, SLURM_STEP_NODELIST: 'gpu[07-09,12],cpu1' })).toMatchObject({
    rank: 3,
    size: 4,
    localRank: 1,
    host: 'gpu07',
    port: 23_456,
  });
  expect(() => worldFrom({ WORLD_SIZE: '2', RANK: '2' })).toThrow('got 2 of 2');
  expect(() => worldFrom({ WORLD_SIZE: '2', RANK: '1' })).toThrow('set MASTER_ADDR');
});
