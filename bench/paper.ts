// Does real blank paper, or real show-through, come back darker? And how much of a clean line comes back untouched?
// Usage: node bench/paper.ts PAGES [val|test] [MODEL] [PICTURE.png], where PAGES is made by scripts/sort-untranscribed.ts.
import { readdirSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { mean, quantile } from '../src/base/numbers.ts';
import { Random } from '../src/base/random.ts';
import { findBlankWindows } from '../src/corpus/blank-paper.ts';
import { openDataset } from '../src/corpus/dataset.ts';
import { cutLine, loadScans } from '../src/corpus/lines.ts';
import { inkDrawn } from '../src/evaluate/harm.ts';
import { encodePng, readRgb } from '../src/formats/picture.ts';
import { levelsOf } from '../src/image/levels.ts';
import { estimateLineHeight } from '../src/image/line-height.ts';
import { psnr } from '../src/image/psnr.ts';
import { clipBox, crop, growBox, type Raster, stack, toGrey } from '../src/image/raster.ts';
import { toStrip } from '../src/image/resize.ts';
import { restoreImage } from '../src/restore/restore-image.ts';
import { loadPredictor } from '../src/restore/restorer.ts';
import { corpusPath } from './support.ts';

const [pages, split = 'test', model, picture] = process.argv.slice(2);
const { predictor } = await loadPredictor({ model });
const restore = async (image: Raster): Promise<Raster> => (await restoreImage(predictor, image)).restored;
const scansOf = async (folder: string) => (await openDataset([folder], 0)).filter((scan) => scan.split === split);

const windows: Record<string, Raster[]> = {};
/** A window shows something through if its darkest part is this many levels below its paper. */
const SHOWS_THROUGH = 25;
function keep(source: string, window: Raster): void {
  const { paper, ink } = levelsOf(window);
  const name = `${source}, ${paper - ink >= SHOWS_THROUGH ? 'show-through and stains' : 'blank'}`;
  windows[name] = [...(windows[name] ?? []), window];
}

for await (const { image } of loadScans(await scansOf(pages))) {
  for (const box of new Random(0).shuffled(findBlankWindows(image)).slice(0, 40))
    keep('untranscribed', crop(image, box));
}
for (const name of readdirSync(corpusPath('ink-masks')).filter((file) => /^DIBCO2018.*jpg$/.test(file))) {
  const [page, mask] = await Promise.all(
    [name, name.replace('jpg', 'ink.png')].map((file) => readRgb(corpusPath('ink-masks', file))),
  );
  const height = Math.round(Math.min(96, estimateLineHeight(page) ?? 64));
  for (let top = 0; top + height <= page.height; top += height >> 1) {
    for (let left = 0; left + 2 * height <= page.width; left += 2 * height) {
      const box = { left, top, width: 2 * height, height };
      if (crop(mask, clipBox(growBox(box, 3), mask)).data.every((level) => level > 127))
        keep('H-DIBCO 2018', crop(page, box));
    }
  }
}

const worst: { darker: number; pair: Raster[] }[] = [];
for (const [name, images] of Object.entries(windows)) {
  const [changes, inked]: number[][] = [[], []];
  for (const image of images) {
    const result = await restore(image);
    changes.push(mean([...toGrey(result).data]) - mean([...toGrey(image).data]));
    inked.push(inkDrawn(image, result) / (image.width * image.height));
    worst.push({ darker: inked.at(-1) as number, pair: [image, result] });
  }
  const darker = changes.filter((change) => change < -0.5).length;
  console.log(
    `${name}: ${images.length} windows, mean level ${mean(changes).toFixed(2)}, worst ${Math.min(...changes).toFixed(2)}, ` +
      `${darker} darker by over half a level, ${inked.filter(Boolean).length} with new ink, ${(100 * mean(inked)).toFixed(4)}% of pixels`,
  );
}
if (picture) {
  const shown = worst.sort((a, b) => b.darker - a.darker).slice(0, 7);
  await writeFile(picture, await encodePng(stack(await Promise.all(shown.flatMap(({ pair }) => pair.map(toStrip))))));
}

const [decibels, identical]: number[][] = [[], []];
for await (const { image, lines } of loadScans(
  (await scansOf(corpusPath('manuscripts'))).filter((scan) => !scan.damaged),
)) {
  for (const line of lines.map(({ polygon }) => cutLine(image, polygon))) {
    const result = await restore(line);
    const same = (at: number): boolean => [0, 1, 2].every((c) => line.data[3 * at + c] === result.data[3 * at + c]);
    decibels.push(psnr(line, result));
    identical.push(mean(Array.from({ length: line.width * line.height }, (_, at) => Number(same(at)))));
  }
}
console.log(
  `${decibels.length} clean lines at their own size: ${mean(decibels).toFixed(1)} dB (least ${quantile(decibels, 0).toFixed(1)}), ` +
    `${(100 * mean(identical)).toFixed(1)}% of pixels identical`,
);
