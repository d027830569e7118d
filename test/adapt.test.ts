import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makePage } from '../scripts/example-page.ts';
import { sha256 } from '../src/base/files.ts';
import { mean } from '../src/base/numbers.ts';
import { loadProfile } from '../src/damage/profile-file.ts';
import { encodePng } from '../src/formats/picture.ts';
import { adapt, calibrate, damage, evaluate, formatEvaluation, Restorer, restore, train } from '../src/index.ts';
import { digestOf, loadModel, saveModel } from '../src/nets/model-file.ts';
import { example, folder, recipeFile, smallCorpus, tarmim } from './support/helpers.ts';

const [first, second] = await Promise.all([1, 2].map((n) => makePage(n, `p${n}.png`)));
const [one, two] = await Promise.all([first.clean, second.clean].map((image) => encodePng(image)));
const shipped = await loadModel('compact');

describe('adapt', () => {
  test('reports on pages that it set aside, and keeps the shipped model when it did not win', async () => {
    const out = join(folder(), 'mine.safetensors');
    const book = folder({ 'p1.png': one, 'p1.xml': first.xml, 'p2.png': two });
    // One step at the foot of the warm-up and the end of the decay changes next to nothing.
    const { won, pages, evaluation } = await adapt([book], out, { steps: 1, threads: 1 });
    expect([...pages.trained, ...pages.setAside].sort()).toEqual(['p1', 'p2']);
    expect(evaluation.synthetic.rows.map(({ name }) => name).slice(-2)).toEqual(['compact', 'adapted']);
    const { card, weights } = await loadModel(out);
    expect([digestOf(weights) !== digestOf(shipped.weights), card.adapted !== undefined]).toEqual([won, won]);
    if (won) expect(evaluation.synthetic.rows.at(-1).againstFirstModel.psnr.low).toBeGreaterThan(0);
    await expect(adapt([book], out)).rejects.toThrow('exists already');
  });

  test('needs a page to set aside', () =>
    expect(adapt([folder({ 'p1.png': one })], folder())).rejects.toThrow('on another page to check by'));

  test('eval refuses only the pages that a model was adapted on, and marks the rest', async () => {
    const model = join(folder(), 'm.safetensors');
    const adapted = [one, two].map((file, i) => ({
      manuscript: 'other name',
      page: `x${i}`,
      sha256: sha256(file),
      trained: i === 0,
    }));
    await saveModel(model, { ...shipped, card: { ...shipped.card, adapted } });
    const trainedOn = { 'codex/p1.png': one, 'codex/p1.xml': first.xml, 'books.csv': 'book_id,split\ncodex,test\n' };
    const score = (files) => evaluate([folder(files)], { models: [model], variants: 1, threads: 1 });
    await expect(score(trainedOn)).rejects.toThrow('leakage: the model was adapted on p1');
    const evaluation = await score({ ...trainedOn, 'codex/p2.png': two, 'codex/p2.xml': second.xml });
    expect(evaluation.synthetic.lines).toBe(12);
    expect(formatEvaluation(evaluation)).toMatch(/left out of every row: p1.*lines of codex \(same manuscript\)/s);
  });
});

test('calibrate measures damage against clean pages, and damage and train take its profile', async () => {
  const data = folder({
    'sound/p.png': one,
    'worn/p1.png': await encodePng(first.damaged),
    'worn/p2.png': await encodePng(second.damaged),
    'secret/p.png': 'a test page is never opened',
    'books.csv': 'book_id,split,condition\nsound,train,clean\nworn,train,damaged\nsecret,test,damaged\n',
  });
  const { profile, outputs } = await calibrate([data], folder());
  expect(await loadProfile(outputs[0])).toEqual(profile);
  expect(profile.kinds['water-stain'].colour[1]).toBeGreaterThan(0.1);
  const report = readFileSync(outputs[1], 'utf8');
  const coverage = (group) => Number(report.match(new RegExp(`<td>${group}</td><td>\\d+</td><td>([\\d.]+)`))[1]);
  expect(coverage('real')).toBeGreaterThan(coverage('clean') + 1);
  expect(report).toMatch(/<svg.*alt="real stain".*alt="synthetic stain"/s);

  const line = readFileSync(example('clean', 1));
  expect(
    (await damage(line, { profile: outputs[0], kinds: ['tape'] })).image.equals(
      (await damage(line, { severity: 0 })).image,
    ),
  ).toBe(false);
  await expect(
    damage(line, { profile: join(folder({ 'p.json': '{"density":[2,1],"kinds":{}}' }), 'p.json') }),
  ).rejects.toThrow('lower end first');
  const recipe = recipeFile('compact-pixels', {
    architecture: { kind: 'compact', widths: [8, 8], down: [0, 1], up: [1] },
    rendered: 0,
    steps: 2,
    select: 'psnr',
  });
  const out = folder();
  expect(
    tarmim('train', await smallCorpus(), '-o', out, '--recipe', recipe, '--profile', outputs[0], '--threads', 1).status,
  ).toBe(0);
  expect((await loadModel(out)).card.recipe.damage.profile).toEqual(profile);
});

test('the reading look is learnt, from lines and from pages with ink masks', async () => {
  const mask = { ...first.clean, data: first.clean.data.map((level) => (level < 110 ? 0 : 255)) };
  const data = await smallCorpus({ 'alif/page.png': one, 'alif/page.ink.png': await encodePng(mask) });
  const { optimizer, sampling } = JSON.parse(readFileSync('recipes/reading.json', 'utf8'));
  const recipe = recipeFile('reading', {
    architecture: { kind: 'reading', widths: [8, 8], down: [0, 1], up: [1] },
    sampling: { ...sampling, windows: 2, lines: 1 },
    optimizer: { ...optimizer, learningRate: 0.01, average: 5 },
    loss: { pixels: 0, ink: 1 },
    ...{ rendered: 4, steps: 80, select: 'psnr' },
  });
  const { model, history } = await train([data], folder(), { recipe, threads: 1 });
  expect(mean(history.losses.slice(-20))).toBeLessThan(0.7 * mean(history.losses.slice(0, 5)));
  expect((await Restorer.load({ model })).look).toBe('reading');
  await expect(Restorer.load({ model, look: 'faithful' })).rejects.toThrow('does not give the faithful look');
  await expect(restore(one, { model })).rejects.toThrow('use Restorer.load');
  await expect((await Restorer.load({ model })).restore(one, { look: 'faithful' })).rejects.toThrow('look: use');
  await expect(restore(one, { look: 'glossy' })).rejects.toThrow('look: expected one of');
});
