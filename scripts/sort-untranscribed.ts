// Copies the corpus's untranscribed pages to OUT/pages and its ink-masked pages to OUT/masked, each with a `books.csv`.
// Usage: tsx scripts/sort-untranscribed.ts CORPUS OUT
import { cp, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { parse } from 'csv-parse/sync';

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

const [corpus, out] = process.argv.slice(2);
const source = join(corpus, 'untranscribed');
const pages = parse<{ file: string; damage: string }>(await readFile(join(source, 'pages.tsv')), {
  columns: true,
  delimiter: '\t',
  quote: false,
});
const rows = pages.map(({ file, damage }) => {
  const book = dirname(file);
  const split = Object.keys(HELD_OUT).find((name) => HELD_OUT[name].includes(book)) ?? 'train';
  return `${book},${split},${SLIGHT.test(damage) ? 'clean' : 'damaged'}\n`;
});
for (const { file } of pages) await cp(join(source, file), join(out, 'pages', file));
await writeFile(join(out, 'pages', 'books.csv'), ['book_id,split,condition\n', ...new Set(rows)].join(''));

const SPLITS = { DIBCO2016: 'train', DIBCO2018: 'val', PHIBD2012: 'test' };
for (const name of await readdir(join(corpus, 'ink-masks'))) {
  const [set] = name.split('_');
  if (set in SPLITS) await cp(join(corpus, 'ink-masks', name), join(out, 'masked', set, name));
}
const sets = Object.entries(SPLITS).map(([set, split]) => `${set},${split},damaged\n`);
await writeFile(join(out, 'masked', 'books.csv'), ['book_id,split,condition\n', ...sets].join(''));
