import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { inOrder, range } from '../base/concurrency.ts';
import { TarmimError } from '../base/errors.ts';
import { quantile } from '../base/numbers.ts';
import { Random } from '../base/random.ts';
import { isBilevel } from '../image/levels.ts';
import { estimateLineHeight } from '../image/line-height.ts';
import { toPublishedHeight } from '../image/pillow-resize.ts';
import { boundsOf, cornersOf, type Point, scalePoints } from '../image/polygon.ts';
import { type Box, clipBox, growBox, type Raster, toGrey, wholeOf } from '../image/raster.ts';
import { resize } from '../image/resize.ts';
import { findBlankWindows } from './blank-paper.ts';
import type { Scan } from './dataset.ts';
import type { Font } from './fonts.ts';
import { cutLine, type LoadedScan, loadScans } from './lines.ts';
import { liftGround, readInkMask } from './masked-pages.ts';
import { renderHandwritten } from './render.ts';
import { PixelStore, type Sheet } from './store.ts';

/** Scans are kept a little above the working scale, so that training can enlarge the writing and keep it sharp. */
const MAX_LINE_HEIGHT = 96;
const MAX_PAGE_SIDE = 1800;

/** `printed` is any line that is black on pure white. */
export type LineSource = 'written' | 'printed' | 'rendered';

export interface Region {
  sheet: Sheet;
  box: Box;
  manuscript: string;
}

export interface PackedLine extends Region {
  source: LineSource;
  polygon?: Point[];
  text: string;
  damaged: boolean;
}

/** The `train` split, decoded. It is plain data, for the threads that make batches. */
export interface Pack {
  path: string;
  lines: PackedLine[];
  /** Whole sound pages, with or without a layout. */
  pages: Region[];
  /** Real paper with no writing on it. */
  papers: Region[];
  /** Pages whose ink is known, each with that ink, and with its ground: the page without the ink. */
  masked: (Region & { ink: Sheet; ground: Sheet })[];
  manuscripts: string[];
  /** Changes with any image, text or split. */
  fingerprint: string;
}

export interface Rendering {
  count: number;
  sentences: string[];
  fonts: Font[];
  seed: number;
}

function hashOf({ width, data }: Raster): string {
  return createHash('sha1').update(`${width} `).update(data).digest('hex');
}

async function packMasked(
  manuscript: string,
  image: Raster,
  mask: Raster,
  store: PixelStore,
  pack: Pack,
): Promise<void> {
  const scale = Math.min(1, MAX_LINE_HEIGHT / (estimateLineHeight(mask) ?? MAX_LINE_HEIGHT));
  const [page, ink] = await Promise.all(
    [image, mask].map((part) => resize(part, part.width * scale, part.height * scale)),
  );
  const [sheet, ground] = [page, liftGround(page, ink)].map((part) => store.add(part));
  pack.masked.push({ sheet, box: wholeOf(sheet), manuscript, ink: store.add(ink), ground });
}

async function packScan({ scan, image, lines }: LoadedScan, store: PixelStore, pack: Pack): Promise<void> {
  if (scan.mask) await packMasked(scan.manuscript, image, await readInkMask(scan.mask, image), store, pack);
  const heights = lines.map(({ polygon }) => boundsOf(polygon ?? cornersOf(wholeOf(image))).height);
  const limit = lines.length
    ? MAX_LINE_HEIGHT / quantile(heights, 0.5)
    : MAX_PAGE_SIDE / Math.max(image.width, image.height);
  const scale = Math.min(1, limit);
  const printed = isBilevel(image);
  const scaled = await resize(printed ? toGrey(image) : image, image.width * scale, image.height * scale);
  const sheet = store.add(scaled);
  const { manuscript, damaged } = scan;
  const all = { sheet, box: wholeOf(sheet), manuscript };
  for (const line of lines) {
    const polygon = line.polygon && scalePoints(line.polygon, scale);
    const box = polygon ? clipBox(growBox(boundsOf(polygon), 3), sheet) : all.box;
    pack.lines.push({ ...all, box, polygon, text: line.text, source: printed ? 'printed' : 'written', damaged });
  }
  if (printed || (lines.length > 0 && !scan.layout)) return;
  if (!damaged) pack.pages.push(all);
  pack.papers.push(...findBlankWindows(scaled).map((box) => ({ ...all, box })));
}

/** Each line as the published system prepares it, and nothing else. */
function packStrips({ scan: { manuscript, damaged }, image, lines }: LoadedScan, store: PixelStore, pack: Pack): void {
  for (const { polygon, text } of lines) {
    const sheet = store.add(toPublishedHeight(cutLine(image, polygon)));
    pack.lines.push({ sheet, box: wholeOf(sheet), manuscript, text, source: 'written', damaged });
  }
}

async function renderSentence(index: number, { count, sentences, fonts, seed }: Rendering): Promise<[string, Raster]> {
  const random = new Random(seed, 'render', index);
  // Half a sentence from here and half from there: a reader cannot learn these by heart.
  const [first, second] = [0, 1].map(() => random.pick(sentences).split(' '));
  const words = [...first.slice(0, random.integer(2, 6)), ...second.slice(-random.integer(2, 6))];
  const text = words.join(' ');
  // One font after another: Pango is three times as fast when it need not switch.
  const line = await renderHandwritten(text, fonts[Math.floor((index * fonts.length) / count)], random);
  const scale = Math.min(1, 72 / line.height);
  return [text, await resize(line, line.width * scale, line.height * scale)];
}

/** Decodes every scan, refuses an image that is in two splits, and stores the `train` split at `path`. */
export async function packTrainingData(
  scans: readonly Scan[],
  rendering: Rendering,
  path: string,
  asStrips = false,
): Promise<Pack> {
  const manuscripts = [
    ...new Set(scans.filter((scan) => scan.split === 'train').map((scan) => scan.manuscript)),
  ].sort();
  const pack: Pack = { path, lines: [], pages: [], papers: [], masked: [], manuscripts, fingerprint: '' };
  const fingerprint = createHash('sha256');
  const seen = new Map<string, Scan>();
  const store = new PixelStore(path, 'w+');
  try {
    for await (const loaded of loadScans(scans)) {
      const { scan, image, lines } = loaded;
      const hash = hashOf(image);
      const twin = seen.get(hash);
      if (twin && twin.split !== scan.split) {
        throw new TarmimError(
          `leakage: ${twin.path} (${twin.split}) and ${scan.path} (${scan.split}) are the same image`,
        );
      }
      seen.set(hash, scan);
      fingerprint.update(JSON.stringify([hash, scan.manuscript, scan.split, scan.damaged, lines]));
      if (scan.mask) fingerprint.update(await readFile(scan.mask));
      if (scan.split === 'train') await (asStrips ? packStrips : packScan)(loaded, store, pack);
    }
    for await (const [text, image] of inOrder(range(0, rendering.count), 4, (i) => renderSentence(i, rendering))) {
      fingerprint.update(hashOf(image));
      pack.lines.push({
        sheet: store.add(image),
        box: wholeOf(image),
        manuscript: '',
        source: 'rendered',
        text,
        damaged: false,
      });
    }
  } finally {
    store.close();
  }
  return { ...pack, fingerprint: fingerprint.digest('hex') };
}
