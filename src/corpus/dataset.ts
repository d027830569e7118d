import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { mapInOrder } from '../base/concurrency.ts';
import { naming, TarmimError } from '../base/errors.ts';
import { readText, stemOf } from '../base/files.ts';
import { GENERIC_FOLDER, isImageName, listFiles } from '../formats/image-files.ts';
import { findPageImage, readLayout } from '../formats/layout.ts';
import type { Layout } from '../formats/layout-types.ts';
import { Catalogue, type Split } from './catalogue.ts';
import { findInkMask, MASK_ENDING } from './masked-pages.ts';

/** One image of a data set: a page with its layout, a line with its text, or either with nothing. */
export interface Scan {
  path: string;
  manuscript: string;
  split: Split;
  /** Really damaged, and so no clean target. */
  damaged: boolean;
  layout?: Layout;
  text?: string;
  /** The file that marks this page's true ink. */
  mask?: string;
}

type Found = Pick<Scan, 'path' | 'layout' | 'text'>;

export function manuscriptOf(path: string, catalogue = new Catalogue()): string {
  const stem = stemOf(path);
  const folders = dirname(path).normalize().split(sep).reverse();
  return (
    catalogue.lines.get(stem)?.manuscript ??
    stem.match(/^(.+?)__.+_line\d+$/)?.[1] ??
    folders.find((folder) => catalogue.splits.has(folder)) ??
    folders.find((folder) => !GENERIC_FOLDER.test(folder)) ??
    stem
  );
}

/** The text of the `.gt.txt` beside a line's image, if there is one. */
export async function transcriptionOf(path: string): Promise<string | undefined> {
  // kraken and OCRopus pair `a.bin.png` with `a.gt.txt`.
  const stems = [stemOf(path), stemOf(path).replace(/\.(bin|nrm)$/, '')];
  const truth = stems.map((stem) => join(dirname(path), `${stem}.gt.txt`)).find(existsSync);
  return truth && naming(truth, () => readText(truth));
}

async function findScans(files: string[]): Promise<Found[]> {
  const pages = new Map<string, Found>();
  for (const xml of files.filter((file) => /\.xml$/i.test(file))) {
    await naming(xml, async () => {
      const layout = await readLayout(xml);
      if (!layout) return;
      const path = findPageImage(xml, layout);
      pages.set(path, { path, layout });
    });
  }
  const loose = files.filter((file) => isImageName(file) && !pages.has(file) && !file.endsWith(MASK_ENDING));
  const lines = await mapInOrder(
    loose,
    16,
    async (path): Promise<Found> => ({ path, text: await transcriptionOf(path) }),
  );
  return [...pages.values(), ...lines];
}

/** Lists the scans in the folders, each with its manuscript and split. No image is decoded yet. */
export async function openDataset(folders: readonly string[], seed: number, skip?: string): Promise<Scan[]> {
  const catalogue = new Catalogue();
  const found = new Map<string, Found>();
  for (const given of folders) {
    const folder = resolve(given);
    const files = await naming(given, () => listFiles(folder, skip));
    // One manuscript of a corpus, given by itself, keeps the split that the corpus gives it.
    const above = ['books.csv', 'metadata.csv'].map((name) => join(folder, '..', name)).filter(existsSync);
    for (const file of [...above, ...files]) {
      const name = basename(file);
      if (name === 'books.csv' || name === 'metadata.csv') await catalogue.read(file, name === 'metadata.csv');
    }
    const scans = await findScans(files);
    if (scans.length === 0) throw new TarmimError(`no images (PNG, JPEG, TIFF, WebP) found in ${given}`);
    for (const scan of scans) found.set(scan.path, scan);
  }
  const scans = [...found.values()].map((scan) => ({ ...scan, manuscript: manuscriptOf(scan.path, catalogue) }));
  catalogue.splitUnlisted(
    scans.map((scan) => scan.manuscript),
    seed,
  );
  return scans.map((scan) => ({
    ...scan,
    mask: findInkMask(scan.path),
    text: scan.text ?? catalogue.lines.get(stemOf(scan.path))?.text,
    split: catalogue.splits.get(scan.manuscript) as Split,
    damaged: catalogue.damaged.has(scan.manuscript),
  }));
}
