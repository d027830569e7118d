import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRgb } from '../src/formats/picture.ts';
import { tonesOf } from '../src/image/levels.ts';
import { evenField } from '../src/image/planes.ts';
import { psnr } from '../src/image/psnr.ts';
import { restoreFiles } from '../src/index.ts';
import { loadPredictor } from '../src/restore/restorer.ts';
import { example, folder } from './support/helpers.ts';

const lines = [1, 2, 3, 4].map((number) => example('damaged', number));

// The networks are compared, since the rules after them keep or erase a borderline hole whole.
test('the int8 network draws all but the same lines as the float one', async () => {
  const models = await Promise.all(['compact', 'compact-int8'].map((model) => loadPredictor({ model })));
  for (const path of lines) {
    const line = await readRgb(path);
    const guide = { paper: evenField(tonesOf(line).paper) };
    const [exact, quick] = await Promise.all(models.map(({ predictor }) => predictor.predict(line, guide)));
    expect(psnr(exact.restored, quick.restored)).toBeGreaterThan(44);
  }
});

test('a folder knows which of the two made it, and is made again for the other', async () => {
  const out = folder();
  const restored = async (model) => {
    const results = await restoreFiles(lines, out, { model });
    const { pages } = JSON.parse(readFileSync(join(out, 'report.json'), 'utf8'));
    expect(pages[0].model).toMatch(new RegExp(`^${model} \\w{16}$`));
    return Promise.all(results.map(({ outputs }) => readRgb(outputs[0])));
  };
  const [exact, quick] = [await restored('compact'), await restored('compact-int8')];
  for (const [i, line] of exact.entries()) expect(Buffer.compare(line.data, quick[i].data)).not.toBe(0);
});
