import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { evaluate } from '../src/index.ts';
import { loadModel, saveModel } from '../src/nets/model-file.ts';
import { example, exampleText, folder, smallCorpus, tarmim } from './support/helpers.ts';

const damagedLines = Object.fromEntries(
  [1, 2, 3].flatMap((n) => [
    [`dal/<b>${n}.png`, readFileSync(example('damaged', n))],
    [`dal/<b>${n}.gt.txt`, exampleText(n)],
  ]),
);
const data = await smallCorpus({
  ...damagedLines,
  'books.csv': 'book_id,split,condition\nalif,train,clean\nba,val,clean\njim,test,clean\ndal,test,damaged\n',
});
const quick = { variants: 2, threads: 1 };

async function copyOfModel(name, changes) {
  const { card, weights } = await loadModel(name);
  const path = join(folder(), 'model.safetensors');
  await saveModel(path, { card: { ...card, ...changes }, weights });
  return path;
}

test('gives both tables, the harm, and a report that needs nothing else', () => {
  const out = folder();
  const { status, stdout } = tarmim('eval', data, '--json', '-o', out, '--variants', 3, '--threads', 1);
  expect(status).toBe(0);
  const { real, synthetic, harm, textRule, notes } = JSON.parse(stdout);
  expect([textRule, notes, real.lines, real.manuscripts, synthetic.lines, synthetic.manuscripts]).toEqual([
    'folded',
    [],
    3,
    ['dal'],
    4,
    ['jim'],
  ]);
  expect(real.rows.map(({ name }) => name)).toEqual(['untouched', 'flattened', 'compact', 'reading']);
  const [clean, untouched, , model] = synthetic.rows;
  expect(clean).toMatchObject({ name: 'clean', psnr: 60, ssim: 1 });
  expect(model.change.psnr).toMatchObject({ verdict: 'better', better: 4, worse: 0 });
  expect(model.change.cer.value).toBeCloseTo(model.cer - untouched.cer);
  expect(model.gapClosed.value).toBeCloseTo((100 * (untouched.cer - model.cer)) / (untouched.cer - clean.cer));
  expect(harm[1].dots.clean.visible).toBeGreaterThan(500);

  expect(readFileSync(join(out, 'report.json'), 'utf8')).toBe(stdout);
  const html = readFileSync(join(out, 'report.html'), 'utf8');
  expect(html).toContain('text rule folded');
  expect(html).not.toMatch(/<b>|<script|src="(?!data:)|href=/);
  const realSection = html.split('<h2>Real damage: compact')[1].split('<h2>')[0];
  const harms = [...realSection.matchAll(/<\/bdi>: (?:(\d+) (more|fewer)|as many)/g)].map(([, count = 0, way]) =>
    way === 'fewer' ? -count : +count,
  );
  expect(harms).toHaveLength(3);
  expect(harms).toEqual(harms.toSorted((a, b) => b - a));
});

test('--damaged picks the real lines, and says what could not be checked or was scored by a critic', async () => {
  const damaged = join(folder({ list: '\ufeffjim1\r\nimages/jim2.png\r\n\r\n' }), 'list');
  const unrecorded = await copyOfModel('compact', { recorded: false, critics: [] });
  const { real, synthetic, notes } = await evaluate([data], {
    ...quick,
    damaged,
    reader: 'critic',
    models: ['compact', unrecorded],
  });
  expect([real.lines, real.manuscripts, synthetic.lines]).toEqual([2, ['jim'], 2]);
  expect(notes).toEqual([
    expect.stringContaining('compact is scored by its own critic'),
    expect.stringContaining('leakage could not be checked'),
  ]);
  expect(synthetic.rows.at(-1).againstFirstModel.psnr.verdict).toBe('same');
});

test('with no real damage, the synthetic table stands alone', () => {
  const { stdout } = tarmim(
    'eval',
    data,
    '--split',
    'val',
    '--variants',
    1,
    '--threads',
    1,
    '--text-rule',
    'published',
  );
  expect(stdout).toMatch(/text rule published[\s\S]*Synthetic damage[\s\S]*Harm/);
  expect(stdout).not.toContain('Real damage');
});

test.each(['own', 'parent', 'critics'])('refuses a model whose %s manuscripts are being scored', async (whose) => {
  const manuscripts = { own: [], parent: [], critics: [], [whose]: ['jim'] };
  await expect(evaluate([data], { models: [await copyOfModel('compact', { manuscripts })] })).rejects.toThrow(
    /leakage: the model .* was trained on jim/,
  );
  await expect(evaluate([data], { reader: await copyOfModel('reader', { manuscripts }) })).rejects.toThrow(
    /leakage: the reader .* was trained on jim/,
  );
});

test('refuses a listed line that is not there, and a split with no lines', async () => {
  await expect(evaluate([data], { damaged: join(folder({ list: 'jim1\nalif1' }), 'list') })).rejects.toThrow(
    'not in this split, such as alif1',
  );
  await expect(evaluate([join(data, 'alif')])).rejects.toThrow('has no line to score');
});
