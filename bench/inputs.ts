// What the benchmarks run on: the corpus's lines under the benchmark's damage, and its pages at an archive's size.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Random } from '../src/base/random.ts';
import { openDataset } from '../src/corpus/dataset.ts';
import { cutLine, loadScans } from '../src/corpus/lines.ts';
import { applyDamage } from '../src/damage/damage.ts';
import { encodePng, readRgb } from '../src/formats/picture.ts';
import { toPublishedHeight } from '../src/image/pillow-resize.ts';
import type { Raster } from '../src/image/raster.ts';
import { resize, toSharp } from '../src/image/resize.ts';
import { corpusPath, scratch } from './support.ts';

export const root = scratch();

const SAMPLE_EVERY = 12;

export async function folderOf(name: string, images: Raster[] = []): Promise<string> {
  await mkdir(join(root, name));
  for (const [i, image] of images.entries()) await writeFile(join(root, name, `${i}.png`), await encodePng(image));
  return join(root, name);
}

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

export const corpusLines = once(async () => {
  const [images, texts]: [Raster[], string[]] = [[], []];
  for await (const { image, lines } of loadScans(await openDataset([corpusPath('manuscripts')], 0))) {
    images.push(...lines.map(({ polygon }) => cutLine(image, polygon)));
    texts.push(...lines.map(({ text }) => text));
  }
  const isSampled = (_: unknown, i: number): boolean => i % SAMPLE_EVERY === 0;
  const strips = images.filter(isSampled).map(toPublishedHeight);
  const damaged = images.map(
    (line, i) => applyDamage(line, { verso: () => strips[i % strips.length] }, new Random(i)).image,
  );
  return {
    count: images.length,
    /** Every line, damaged, at its own size. */
    all: await folderOf('all', damaged),
    /** Every twelfth line, clean, 64 px high. */
    strips,
    texts: texts.filter(isSampled),
    sample: await folderOf('sample', strips),
  };
});

/** Closely written pages of three manuscripts, as 12-megapixel JPEGs. Their lines are then 110 to 170 px high. */
export const largePages = once(async () => {
  const folder = await folderOf('large');
  const names = ['bgu-book1/bgu-book1_03', 'openiti-2023-08-15/openiti-2023-08-15_01', 'bgu-book2/bgu-book2_02'];
  const paths = names.map((_, i) => join(folder, `${i}.jpg`));
  for (const [i, name] of names.entries())
    await toSharp(await resize(await readRgb(corpusPath('untranscribed', `${name}.jpg`)), 3000, 4000))
      .jpeg({ quality: 90 })
      .toFile(paths[i]);
  return paths;
});
