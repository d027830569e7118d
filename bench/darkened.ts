// Where does restoring darken real pages? A count cannot tell mended fading from a darkened smudge, so the most darkened
// part of each of the worst pages is drawn: the scan, then each model's result.
// Usage: node bench/darkened.ts SHEET.png MODEL [MODEL...]
import { mapInOrder } from '../src/base/concurrency.ts';
import { stemOf } from '../src/base/files.ts';
import { sum } from '../src/base/numbers.ts';
import { findImages } from '../src/formats/image-files.ts';
import { readRgb } from '../src/formats/picture.ts';
import { blankRaster, clipBox, crop, paste, type Raster } from '../src/image/raster.ts';
import { toSharp } from '../src/image/resize.ts';
import { propose } from '../src/restore/propose.ts';
import { loadPredictor } from '../src/restore/restorer.ts';
import { corpusPath } from './support.ts';

/** A pixel is darkened if its green falls by this many levels. */
const LEVELS = 16;
/** The side of the squares that are counted, and of the pictures around the worst of them. */
const [SQUARE, SIDE] = [64, 160];
const [ACROSS, DOWN] = [3, 8];

/** The darkened pixels in each square, row by row. */
function darkened(before: Raster, restored: Raster): number[] {
  const across = Math.ceil(before.width / SQUARE);
  const counts = new Array<number>(across * Math.ceil(before.height / SQUARE)).fill(0);
  for (let y = 0, i = 1; y < before.height; y++)
    for (let x = 0; x < before.width; x++, i += 3)
      if (before.data[i] - restored.data[i] >= LEVELS)
        counts[Math.floor(y / SQUARE) * across + Math.floor(x / SQUARE)]++;
  return counts;
}

const [sheetPath, ...models] = process.argv.slice(2);
const predictors = await mapInOrder(models, 1, async (model) => (await loadPredictor({ model })).predictor);

const pages = await mapInOrder(await findImages([corpusPath('untranscribed')]), 1, async ({ path }) => {
  const scan = await readRgb(path);
  const results = await mapInOrder(predictors, 1, (predictor) => propose(predictor, scan, [], { as: 'pages' }));
  const page = results[0].before;
  const counts = results.map(({ restored }) => darkened(page, restored));
  const most = Math.max(...counts.flat());
  const square = Math.max(...counts.map((own) => own.indexOf(most)));
  const across = Math.ceil(page.width / SQUARE);
  const [left, top] = [square % across, Math.floor(square / across)].map((n) => n * SQUARE - (SIDE - SQUARE) / 2);
  const box = clipBox({ left, top, width: SIDE, height: SIDE }, page);
  const pictures = [page, ...results.map(({ restored }) => restored)].map((image) => crop(image, box));
  return { name: stemOf(path), most, totals: counts.map(sum), pictures };
});

const cell = (models.length + 1) * SIDE + 8;
const sheet = blankRaster(ACROSS * cell, DOWN * (SIDE + 4), 3, 255);
const worst = pages.sort((a, b) => b.most - a.most).slice(0, ACROSS * DOWN);
for (const [n, { name, totals, pictures }] of worst.entries()) {
  console.log(`${name}: ${totals.join(', ')}`);
  for (const [side, image] of pictures.entries())
    paste(sheet, image, (n % ACROSS) * cell + side * SIDE, Math.floor(n / ACROSS) * (SIDE + 4));
}
await toSharp(sheet).toFile(sheetPath);
for (const [i, model] of models.entries())
  console.log(`${model}: ${sum(pages.map(({ totals }) => totals[i]))} pixels darkened, on all ${pages.length} pages`);
