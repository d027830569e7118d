import { readdirSync, statSync } from 'node:fs';
import { link, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { mapInOrder } from '../../src/base/concurrency.ts';
import { sum } from '../../src/base/numbers.ts';
import { readRgb } from '../../src/formats/picture.ts';
import { blankRaster, paste } from '../../src/image/raster.ts';
import { toSharp } from '../../src/image/resize.ts';
import { folderOf, largePages, root } from '../inputs.ts';
import { built, command, medianSeconds, row, watched } from '../support.ts';
import { benchReview } from './review.ts';

const BOOK = 400;

export async function benchPages(): Promise<void> {
  const { Restorer } = await built<typeof import('../../src/index.ts')>('index.js');
  const paths = await largePages();
  const files = await Promise.all(paths.map((path) => readFile(path)));
  const each = async (job: (file: Buffer, i: number, round: number) => unknown): Promise<number[]> =>
    mapInOrder(files.entries(), 1, ([i, file]) => medianSeconds(3, (round) => job(file, i, round)));
  const [faithful, reading] = [await Restorer.load(), await Restorer.load({ look: 'reading' })];
  const results = await mapInOrder(files, 1, async (file) =>
    sharp((await faithful.restore(file)).image)
      .raw()
      .toBuffer({ resolveWithObject: true }),
  );
  const codec = (options: object) => async (file: Buffer, i: number) => {
    await sharp(file).raw().toBuffer();
    await sharp(results[i].data, { raw: results[i].info }).png(options).toBuffer();
  };
  const [plain, usual] = [sum(await each(codec({ compressionLevel: 2 }))), sum(await each(codec({})))];
  const seconds = (total: number): string => `${(total / files.length).toFixed(2)} s`;
  const report = (job: string, total: number): void =>
    row(
      job,
      seconds(total),
      `sharp alone: ${seconds(plain)}; at its default PNG level, ${seconds(usual)} (ratio: our time over the first)`,
      total / plain,
    );
  const own = await each((file) => faithful.restore(file));
  report('a 12-megapixel page, `restore`', sum(own));
  report('the same, reading look', sum(await each((file) => reading.restore(file))));
  report(
    'the same, command, from a cold start',
    sum(await each((_, i, round) => command('restore', paths[i], '-o', join(root, `page${round}`)))),
  );

  // Ten times the writing, not just ten times the pixels.
  const [page, huge] = [await readRgb(paths[0]), blankRaster(15_000, 8000, 3)];
  for (let i = 0; i < 10; i++) paste(huge, page, 3000 * (i % 5), 4000 * Math.floor(i / 5));
  const file = await toSharp(huge).jpeg({ quality: 90 }).toBuffer();
  const long = await medianSeconds(1, () => faithful.restore(file));
  row(
    'a 120-megapixel page of ten such pages',
    `${long.toFixed(1)} s`,
    `one of them: ${own[0].toFixed(2)} s (ratio of times)`,
    long / own[0],
  );
}

export async function benchBook(): Promise<void> {
  const [paths, book, out] = [await largePages(), await folderOf('book'), join(root, 'book out')];
  for (let i = 0; i < BOOK; i++) await link(paths[i % paths.length], join(book, `${i}.jpg`));
  const { seconds, memory } = await watched('restore', book, '-o', out);
  const sizeOf = (folder: string): number =>
    sum(readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => statSync(join(folder, name)).size)) /
    BOOK /
    1e6;
  const [early, peak] = [memory[memory.length >> 2], Math.max(...memory)].map((size) => size.toFixed(0));
  row(
    `${BOOK} such pages, command`,
    `${(seconds / BOOK).toFixed(2)} s a page; ${early} MB at the peak of the first quarter, ${peak} of all`,
  );
  row(
    'their storage',
    `${sizeOf(out).toFixed(1)} MB a page, ${sizeOf(join(out, '.tarmim')).toFixed(2)} of it working files`,
  );
  row('the same command again', `${(await command('restore', book, '-o', out)).toFixed(1)} s`);
  await benchReview(out, paths);
}
