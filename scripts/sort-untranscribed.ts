// Copies the corpus's untranscribed pages to OUT/pages, those with model-labelled lines to OUT/labelled as well, and its
// ink-masked pages to OUT/masked, each with a `books.csv`.
// Usage: node scripts/sort-untranscribed.ts CORPUS OUT
import { cp, readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { packagePath } from '../src/base/files.ts';
import { readRgb } from '../src/formats/picture.ts';
import { altoOf } from './write-alto.ts';

/** Never trained on: their blank paper and show-through are where harm is measured. */
const HELD_OUT: Record<string, string[]> = {
  val: ['aceh-quran', 'bnf-arabe-409', 'bnf-arabe-425', 'bulac-turc-52', 'dpc-nastaliq-a', 'walters-w555'],
  // The Leipzig and Wetzstein pages come from the same collections as test manuscripts.
  test: [
    'bnf-arabe-328',
    'leipzig-b-or-156',
    'michigan-isl-363',
    'omar-autobiography',
    'sbb-wetzstein-ii-227',
    'walters-w568',
  ],
};

/** Damage, as `pages.tsv` describes it, that leaves the writing fit to be a target. */
const SLIGHT =
  /^(clean|light (stains|soiling|foxing)$|small |edge |browned paper|dark paper|ragged|light stains \(|gold flaking)/;

async function readTable<Row>(path: string): Promise<Row[]> {
  return parse<Row>(await readFile(path), { columns: true, delimiter: '\t', quote: false }) as Row[];
}

const [corpus, out] = process.argv.slice(2);
const source = join(corpus, 'untranscribed');
const pages = await readTable<{ file: string; damage: string }>(join(source, 'pages.tsv'));
const rows = pages.map(({ file, damage }) => {
  const book = dirname(file);
  const split = Object.keys(HELD_OUT).find((name) => HELD_OUT[name].includes(book)) ?? 'train';
  return `${book},${split},${SLIGHT.test(damage) ? 'clean' : 'damaged'}\n`;
});
for (const { file } of pages) await cp(join(source, file), join(out, 'pages', file));

const labels = await readTable<Record<'file' | 'polygon' | 'text', string>>(packagePath('labels', 'lines.tsv'));
for (const file of new Set(labels.map((label) => label.file))) {
  const page = join(out, 'labelled', file);
  const lines = labels
    .filter((label) => label.file === file)
    .map(({ polygon, text }) => ({ polygon: JSON.parse(polygon), text }));
  await cp(join(source, file), page);
  await writeFile(page.replace(/\.jpg$/, '.xml'), altoOf(basename(file), await readRgb(page), lines));
}
for (const folder of ['pages', 'labelled'])
  await writeFile(join(out, folder, 'books.csv'), ['book_id,split,condition\n', ...new Set(rows)].join(''));

const SPLITS = { DIBCO2016: 'train', DIBCO2018: 'val', PHIBD2012: 'test' };
for (const name of await readdir(join(corpus, 'ink-masks'))) {
  const [set] = name.split('_');
  if (set in SPLITS) await cp(join(corpus, 'ink-masks', name), join(out, 'masked', set, name));
}
const sets = Object.entries(SPLITS).map(([set, split]) => `${set},${split},damaged\n`);
await writeFile(join(out, 'masked', 'books.csv'), ['book_id,split,condition\n', ...sets].join(''));
