import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { sha256 } from '../src/base/files.ts';
import { mean } from '../src/base/numbers.ts';
import { openDataset } from '../src/corpus/dataset.ts';
import { packTrainingData } from '../src/corpus/pack.ts';
import { libtorch } from '../src/engine/torch/binding.ts';
import { encodePng, readRgb } from '../src/formats/picture.ts';
import { stack } from '../src/image/raster.ts';
import { read, train } from '../src/index.ts';
import { digestOf, loadModel } from '../src/nets/model-file.ts';
import { loadRecipe } from '../src/train/recipe.ts';
import { batchesFrom } from '../src/train/sampling/batches.ts';
import { CLI, example, folder, recipeFile, relativeError, smallCorpus, tarmim } from './support/helpers.ts';

const data = await smallCorpus();
const { optimizer } = await loadRecipe('compact');
const small = {
  architecture: { kind: 'compact', widths: [8, 8], down: [0, 1], up: [1] },
  sampling: { kind: 'mixed', windows: 1, lines: 1, undamagedShare: 0.1 },
  rendered: 4,
  steps: 6,
  validateEvery: 3,
};
const pixels = recipeFile('compact-pixels', { ...small, select: 'psnr' });
const run = (options, out = folder(), from = data) => train([from], out, { recipe: pixels, threads: 1, ...options });
const lastDigest = async (out) => digestOf((await loadModel(join(out, 'last.safetensors'))).weights);

test('a run lowers its loss, frees its tensors, and leaves a folder that restores', async () => {
  const [out, live] = [folder(), libtorch().liveTensors()];
  const recipe = recipeFile('compact-pixels', {
    ...small,
    steps: 100,
    validateEvery: 70,
    optimizer: { ...optimizer, learningRate: 0.005 },
  });
  const { history } = await run({ recipe }, out);
  expect(mean(history.losses.slice(-30))).toBeLessThan(mean(history.losses.slice(0, 30)));
  expect(history.validations.map(({ step }) => step)).toEqual([70, 100]);
  expect(libtorch().liveTensors()).toBe(live);
  expect(readdirSync(out).sort()).toEqual([
    'checkpoint.safetensors',
    'history.json',
    'last.safetensors',
    'loss.svg',
    'model.safetensors',
    'run.json',
    'samples.png',
  ]);
  const best = history.validations.reduce((a, b) => (b.score <= a.score ? b : a));
  expect((await loadModel(out)).card).toMatchObject({ steps: best.step, manuscripts: { own: ['alif'] } });
  expect(tarmim('restore', example('damaged', 1), '-o', folder(), '--model', out).status).toBe(0);
});

test('after kill -9, --resume gives the weights of an unbroken run, whatever the workers', async () => {
  const recipe = recipeFile('compact', { ...small, steps: 24, validateEvery: 8 });
  const [whole, broken] = [folder(), folder()];
  await run({ recipe, workers: 3 }, whole);
  const child = spawn(process.execPath, [
    CLI,
    'train',
    data,
    '-o',
    broken,
    '--recipe',
    recipe,
    '--threads',
    '1',
    '--workers',
    '1',
  ]);
  while (!existsSync(join(broken, 'checkpoint.safetensors')) && child.exitCode === null) await setTimeout(5);
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(existsSync(join(broken, 'last.safetensors'))).toBe(false);
  const resumed = tarmim('train', data, '-o', broken, '--resume', '--threads', 1);
  expect(resumed.stderr).toMatch(/step 24\/24 .* left .* val: .*cer/);
  expect(await lastDigest(broken)).toBe(await lastDigest(whole));
});

test('batches that are reused come back after a rest, and from any step on they are the same', async () => {
  const scans = await openDataset([data], 0);
  const pack = await packTrainingData(scans, { count: 0 }, join(folder(), 'pixels'));
  const recipe = { ...(await loadRecipe(pixels)), steps: 59, sampling: { ...small.sampling, reuse: 3 } };
  const hashesFrom = async (first) => {
    const hashes = [];
    for await (const [lines] of batchesFrom(first, pack, recipe, 1)) hashes.push(sha256(lines.damaged.data));
    return hashes;
  };
  const all = await hashesFrom(0);
  expect(all).toHaveLength(59);
  expect(new Set(all).size).toBe(20);
  expect(new Set(all.slice(-12)).size).toBe(12);
  expect(await hashesFrom(52)).toEqual(all.slice(52));
});

test('two threads, which overlap the backward passes, train as one does', async () => {
  const [one, two] = [await run({ threads: 1 }), await run({ threads: 2 })];
  expect(relativeError(two.history.losses, one.history.losses)).toBeLessThan(1e-5);
  expect(two.history.validations[1].figures.psnr).toBeCloseTo(one.history.validations[1].figures.psnr, 3);
});

test('a reader trains, resumes through its dropout, and reads', async () => {
  const recipe = recipeFile('reader', { steps: 4, validateEvery: 2, rendered: 8, batch: 2, reuse: 2 });
  const [whole, broken] = [folder(), folder()];
  await run({ recipe }, whole);
  const stop = ({ step }) => expect(step).toBeLessThan(3);
  await expect(run({ recipe, onProgress: stop }, broken)).rejects.toThrow('less than 3');
  await run({ recipe, resume: true }, broken);
  expect(await lastDigest(broken)).toBe(await lastDigest(whole));
  expect(await read(readFileSync(example('clean', 1)), { reader: whole })).toMatch(/^[\u0621-\u064a ]*$/);
});

test('a run is never overwritten, and resumes only on the same recipe and data', async () => {
  const [out, own] = [folder(), await smallCorpus()];
  await run({}, out, own);
  const before = readFileSync(join(out, 'checkpoint.safetensors'));
  await expect(run({}, out, own)).rejects.toThrow('add --resume');
  await expect(run({ resume: true, steps: 9 }, out, own)).rejects.toThrow('the recipe has changed (steps)');
  writeFileSync(join(own, 'alif/alif1.gt.txt'), 'نص آخر');
  await expect(run({ resume: true }, out, own)).rejects.toThrow('the data has changed');
  expect(readFileSync(join(out, 'checkpoint.safetensors')).equals(before)).toBe(true);
});

test('a loss that is not finite stops the run, and the last good checkpoint stays', async () => {
  const out = folder();
  const wild = { ...optimizer, learningRate: 1e12, warmup: 0, clip: undefined };
  await expect(
    run(
      {
        recipe: recipeFile('compact-pixels', {
          ...small,
          steps: 20,
          validateEvery: 1,
          optimizer: wild,
          select: 'psnr',
        }),
      },
      out,
    ),
  ).rejects.toThrow(/not finite at step \d/);
  const { weights } = await loadModel(join(out, 'checkpoint.safetensors'));
  expect([...weights.values()].every(({ data }) => data.every(Number.isFinite))).toBe(true);
});

test('a recipe is validated', async () => {
  await expect(run({ recipe: recipeFile('compact', { stpes: 3 }) })).rejects.toThrow('stpes');
  await expect(
    run({ recipe: recipeFile('compact', { optimizer: { ...optimizer, learningRate: -1 } }) }),
  ).rejects.toThrow('optimizer.learningRate');
  await expect(run({ recipe: 'huge' })).rejects.toThrow(/one of .*compact/);
});

test('compact runs on one page with no text', async () => {
  const line = await readRgb(example('clean', 1));
  const notices = [];
  const from = folder({ 'codex/page.png': await encodePng(stack(Array(10).fill(line), 0)) });
  const { history } = await run(
    { recipe: 'compact', steps: 2, onNotice: (notice) => notices.push(notice) },
    folder(),
    from,
  );
  expect(history.validations[0].figures.psnr).toBeGreaterThan(10);
  expect(notices.join()).toContain('validation uses train lines');
});

describe('leakage is an error', () => {
  test('the same image in two splits, however it is saved', async () => {
    const leaky = await smallCorpus();
    copyFileSync(example('clean', 1), join(leaky, 'jim/copy.png'));
    await expect(run({}, folder(), leaky)).rejects.toThrow(/leakage: .*alif1.png \(train\) and .*copy.png \(test\)/);
  });

  test('a critic or a parent that has seen a held-out manuscript', async () => {
    const seen = (await loadModel('critic')).card.manuscripts.own[0];
    const leaky = await smallCorpus({
      'books.csv': `book_id,split\nalif,train\n${seen},val\n`,
      [`${seen}/a.png`]: readFileSync(example('damaged', 1)),
    });
    await expect(run({ recipe: 'compact', steps: 1 }, folder(), leaky)).rejects.toThrow(
      `leakage: the critic was trained on ${seen}`,
    );
    await expect(run({ recipe: 'compact-pixels', init: 'compact', steps: 1 }, folder(), leaky)).rejects.toThrow(
      `the starting model was trained on ${seen}`,
    );
  });
});

test("--init records the parent's manuscripts and critics, and refuses another architecture", async () => {
  const [parent, child] = [folder(), folder()];
  const notices = [];
  const odd = await smallCorpus({
    'alif/alif1.gt.txt': '',
    'alif/alif2.gt.txt': 'ٮاب',
    'alif/alif3.gt.txt': 'باب '.repeat(200),
  });
  await run(
    { recipe: recipeFile('compact', { ...small, rendered: 0 }), onNotice: (notice) => notices.push(notice) },
    parent,
    odd,
  );
  expect(notices).toContain(
    'Of 4 lines, these train on pixels alone: 1 with no text, 1 with text too long, 1 with dotless letters.',
  );
  await run({ init: parent }, child);
  const critic = await loadModel('critic');
  const { card } = await loadModel(child);
  expect(card.critics).toEqual([digestOf(critic.weights)]);
  expect(card.manuscripts.parent).toEqual(['alif', ...critic.card.manuscripts.own].sort());
  await expect(run({ init: 'compact' })).rejects.toThrow("expected the recipe's architecture");
});
