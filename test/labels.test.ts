import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDataset } from '../src/corpus/dataset.ts';
import { loadStrips } from '../src/corpus/lines.ts';
import { loadReader } from '../src/readers/open-reader.ts';
import { normalizeText } from '../src/text/arabic.ts';
import { characterErrors, errorRate } from '../src/text/edits.ts';
import { folder, SHARED } from './support/helpers.ts';

test.skipIf(!SHARED)(
  'the model-labelled lines lie where their text is, and keep the splits of their pages',
  async () => {
    const out = folder();
    execFileSync(process.execPath, ['scripts/sort-untranscribed.ts', join(SHARED, 'corpus'), out]);
    const [labelled, pages] = await Promise.all(['labelled', 'pages'].map((name) => openDataset([join(out, name)], 0)));
    const rows = readFileSync('labels/lines.tsv', 'utf8').trim().split('\n').slice(1);
    expect(labelled.flatMap(({ layout }) => layout.lines.map(({ text }) => text)).sort()).toEqual(
      rows.map((row) => row.split('\t')[2]).sort(),
    );
    for (const { manuscript, split, damaged } of labelled)
      expect(pages.find((page) => page.manuscript === manuscript)).toMatchObject({ split, damaged });

    const lines = await loadStrips(labelled.filter(({ split }) => split === 'val'));
    const texts = await (await loadReader()).read(lines.map(({ image }) => image));
    expect(errorRate(lines.map(({ text }, i) => characterErrors(normalizeText(text), texts[i])))).toBeLessThan(30);
  },
);
