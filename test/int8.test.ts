import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRgb } from '../src/formats/picture.ts';
import { psnr } from '../src/image/psnr.ts';
import { restoreFiles } from '../src/index.ts';
import { example, folder } from './support/helpers.ts';

test('compact-int8 gives all but the same lines as compact, and a folder knows which made them', async () => {
  const [lines, out] = [[1, 2, 3, 4].map((number) => example('damaged', number)), folder()];
  const restored = async (model) => {
    const results = await restoreFiles(lines, out, { model });
    const { pages } = JSON.parse(readFileSync(join(out, 'report.json'), 'utf8'));
    expect(pages[0].model).toMatch(new RegExp(`^${model} \\w{16}$`));
    return Promise.all(results.map(({ outputs }) => readRgb(outputs[0])));
  };
  const [exact, quick] = [await restored('compact'), await restored('compact-int8')];
  for (const [i, line] of exact.entries()) {
    expect(psnr(line, quick[i])).toBeGreaterThan(44);
    expect(Buffer.compare(line.data, quick[i].data)).not.toBe(0);
  }
});
