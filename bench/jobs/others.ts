import { join } from 'node:path';
import { root } from '../inputs.ts';
import { command, corpusPath, row } from '../support.ts';

/** The commands that have no peer. */
export async function benchOthers(): Promise<void> {
  const book = corpusPath('manuscripts', 'muharaf_albatross');
  const jobs = {
    'restore 7 pages with ALTO into a ZIP': ['restore', book, '-o', join(root, 'book.zip')],
    'restore them into a PDF': ['restore', book, '-o', join(root, 'book.pdf')],
    'restore that PDF again': ['restore', join(root, 'book.pdf'), '--again', '-o', join(root, 'from pdf')],
    'calibrate on those pages': ['calibrate', book, '-o', join(root, 'calibration')],
    'eval both looks on `val`, 1 variant': ['eval', corpusPath('manuscripts'), '--split', 'val', '--variants', '1'],
    export: ['export', '-o', join(root, 'exported')],
  };
  for (const [job, args] of Object.entries(jobs)) row(`${job}, command`, `${(await command(...args)).toFixed(1)} s`);
}
