import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { sha256 } from '../src/base/files.ts';
import { quantile } from '../src/base/numbers.ts';
import { onnxRunner } from '../src/engine/onnx/runner.ts';
import { encodePng, readRgb } from '../src/formats/picture.ts';
import { levelsOf } from '../src/image/levels.ts';
import { psnr } from '../src/image/psnr.ts';
import { blankRaster, copyOf, crop, paste, stack, toGrey } from '../src/image/raster.ts';
import { fromSharp, resize, toSharp } from '../src/image/resize.ts';
import { quarterTurned } from '../src/image/turn.ts';
import { evaluate, restore } from '../src/index.ts';
import { restorerNetwork } from '../src/nets/architecture.ts';
import { loadModel } from '../src/nets/model-file.ts';
import { READING_PAPER } from '../src/nets/reading.ts';
import { Predictor } from '../src/restore/predictor.ts';
import { restoreImage } from '../src/restore/restore-image.ts';
import { example, folder, largestDifference, oracle, SHARED } from './support/helpers.ts';
import { page, pagePng, pixelsOf, sameShare, scrap, scrapPng } from './support/pages.ts';

const restored = async (file, options?) => pixelsOf((await restore(file, options)).image);

describe.each([
  ['with its XML', { xml: page.xml }],
  ['with no XML', {}],
])('a page %s', (_, options) => {
  test('is repaired, and what is not writing stays as it is', async () => {
    const { image, report } = await restore(pagePng, options);
    const result = await pixelsOf(image);
    expect(psnr(page.clean, result)).toBeGreaterThan(psnr(page.clean, page.damaged) + 3);
    const { rubric: _, ...parts } = page.parts;
    for (const [name, box] of Object.entries(parts))
      expect([name, sameShare(result, page.damaged, box)]).toEqual([name, 1]);
    expect(report).toMatchObject({ kind: 'page', faultyLines: 0, lines: { length: page.lines.length } });
    expect(Math.abs(report.lineHeight / 64 - 1)).toBeLessThan(0.25);
    for (const [i, { box }] of report.lines.entries()) expect(Math.abs(box.top - page.lines[i].top)).toBeLessThan(20);
    expect(report.inkRemoved).toBeGreaterThan(2);
  });

  test('that is undamaged comes back all but identical, rubric and all', async () => {
    const result = await restored(await encodePng(page.clean), options);
    expect(sameShare(result, page.clean)).toBeGreaterThan(0.98);
    expect(sameShare(result, page.clean, page.parts.rubric)).toBeGreaterThan(0.98);
  });

  test('is repaired at twice the size too', async () => {
    const [truth, scan] = await Promise.all([page.clean, page.damaged].map((image) => resize(image, 2000, 2600)));
    expect(psnr(truth, await restored(await encodePng(scan), options))).toBeGreaterThan(psnr(truth, scan) + 3);
  });
});

test.each(['compact', 'reading'])('%s gives the same page in tiles as whole', async (name) => {
  const { card, weights } = await loadModel(name);
  const runner = await onnxRunner(restorerNetwork(card.architecture).forward, weights, ['restored', 'lost'], 1);
  const [tiled, whole] = await Promise.all(
    [400, 4000].map((side) =>
      restoreImage(new Predictor(runner, card.architecture, { width: side, height: side }), page.damaged, {}),
    ),
  );
  expect(largestDifference(tiled.restored.data, whole.restored.data)).toBeLessThanOrEqual(1);
  expect(sameShare(whole.restored, page.damaged)).toBeLessThan(0.99);
});

test('lines and pages are told apart, and the options override that', async () => {
  const line = await readRgb(example('damaged', 1));
  const kindOf = async (image, options?) => (await restore(await encodePng(image), options)).report;
  const strip = crop(page.damaged, { left: 160, top: 290, width: 620, height: 256 });
  expect(await kindOf(line)).toMatchObject({ kind: 'line', lineHeight: line.height });
  expect(await kindOf(await resize(line, 4 * line.width, 4 * line.height))).toMatchObject({ kind: 'line' });
  expect(await kindOf(strip)).toMatchObject({ kind: 'page' });
  expect(await kindOf(strip, { as: 'lines' })).toMatchObject({ kind: 'line' });
  expect(await kindOf(line, { as: 'pages' })).toMatchObject({ kind: 'page' });
  expect(await kindOf(scrap, { lineHeight: 80 })).toMatchObject({ kind: 'page', lineHeight: 80 });
  await expect(kindOf(line, { as: 'books' })).rejects.toThrow('as: expected one of lines, pages');
});

test.each([
  ['a blank leaf', () => crop(page.clean, { left: 320, top: 1100, width: 150, height: 150 })],
  ['a colour chart', () => crop(page.clean, { left: 900, top: 150, width: 100, height: 460 })],
  ['a spine', () => blankRaster(90, 3000, 3, 60)],
])('%s comes back unchanged, whatever DPI it claims', async (_, make) => {
  const image = stack([make(), make()], 0);
  const file = await sharp(await encodePng(image))
    .withDensity(2)
    .png()
    .toBuffer();
  expect(sameShare(await restored(file), image)).toBe(1);
});

test('with no fill, stains go but no ink is drawn where the writing is lost', async () => {
  const holed = copyOf(page.clean);
  const holes = page.lines.flatMap(({ top }) =>
    [300, 450, 600].map((left) => ({ left, top: top + 12, width: 9, height: 42 })),
  );
  for (const { left, top, width, height } of holes) paste(holed, blankRaster(width, height, 3, 252), left, top);
  const { paper } = levelsOf(crop(page.clean, page.lines[0]));
  const inkIn = (image) =>
    holes.flatMap((box) => [...toGrey(crop(image, box)).data]).filter((level) => level < paper - 30).length;
  const file = await encodePng(holed);
  const [filled, unfilled] = [await restore(file), await restore(file, { fill: false })];
  expect(inkIn(await pixelsOf(filled.image))).toBeGreaterThan(100);
  expect(filled.report.conjecture).toBeGreaterThan(0.2);
  expect(inkIn(await pixelsOf(unfilled.image))).toBe(0);
  expect(unfilled.report.inkAdded).toBeLessThan(filled.report.inkAdded);
  expect((await restore(pagePng, { fill: false })).report.inkRemoved).toBeGreaterThan(1);
});

test('a result says what it is, and is not restored twice unless asked', async () => {
  const { image } = await restore(scrapPng, { strength: 0.5 });
  const { xmp } = oracle('files', 'open', join(folder({ 'a.png': image }), 'a.png'));
  expect(xmp).toContain(`tarmim:SourceSHA256="${sha256(scrapPng)}"`);
  expect(xmp).toMatch(/tarmim:Model="compact \w{16}".*tarmim:Strength="0.5"/);
  const tiff = (await restore(await sharp(scrapPng).withIccProfile('p3').tiff().toBuffer())).image;
  for (const file of [image, tiff]) await expect(restore(file)).rejects.toThrow('not restored twice');
  expect((await restore(image, { again: true })).report.kind).toBe('page');
});

test('the reading look has even paper and even ink, and red stays red', async () => {
  const copy = await restored(pagePng, { look: 'reading' });
  const [black, red] = [page.lines[0], page.parts.rubric].map((box) => crop(copy, box));
  const levels = toGrey(crop(copy, { ...page.lines[0], height: 64 * 12 })).data;
  expect(levels.filter((level) => level >= 243).length / levels.length).toBeGreaterThan(0.75);
  expect(new Set(levels).size).toBeGreaterThan(100);
  expect(levelsOf(black).ink).toBeLessThan(50);
  const reds = ({ data }) => data.filter((value, at) => at % 3 === 0 && value > data[at + 1] + 100).length;
  expect(reds(red)).toBeGreaterThan(1500);
  expect(reds(black)).toBeLessThan(20);
  expect(sameShare(copy, page.damaged, page.parts.painting)).toBe(1);
});

test('the reading look leaves no band of the old paper beside the backing', async () => {
  const dim = { ...page.clean, data: page.clean.data.map((level) => 0.6 * level) };
  const leaf = crop(dim, { left: 150, top: 280, width: 640, height: 720 });
  paste(leaf, blankRaster(640, 90, 3, 10), 0, 630);
  const copy = await restored(await encodePng(leaf), { look: 'reading' });
  expect(quantile([...toGrey(crop(copy, { left: 0, top: 622, width: 640, height: 5 })).data], 0.4)).toBeGreaterThan(
    225,
  );
  expect(sameShare(copy, leaf, { left: 0, top: 640, width: 640, height: 80 })).toBe(1);
});

test.each([1, 3])('the reading look keeps a pale gloss that is turned by %i right angles', async (turns) => {
  const leaf = crop(page.clean, { left: 160, top: 290, width: 620, height: 700 });
  const { paper } = levelsOf(leaf);
  const lines = crop(leaf, { left: 150, top: 0, width: 320, height: 192 });
  const writing = await fromSharp(toSharp(quarterTurned(lines, turns)).blur(0.6));
  const dark = toGrey(writing).data;
  const gloss = {
    ...writing,
    data: writing.data.map((level, at) => level + 0.65 * Math.max(0, paper - dark[(at / 3) | 0])),
  };
  const place = { left: 210, top: 320, ...gloss };
  paste(leaf, gloss, place.left, place.top);
  const copy = toGrey(crop(await restored(await encodePng(leaf), { look: 'reading', lineHeight: 64 }), place)).data;
  const strokes = [...dark.keys()].filter((i) => dark[i] < paper / 2);
  expect(strokes.length).toBeGreaterThan(1000);
  // It is drawn in grey, but must stand out more than it did.
  const scanned = toGrey(gloss).data;
  const clearer = strokes.filter((i) => copy[i] / READING_PAPER[1] < scanned[i] / paper);
  expect(clearer.length / strokes.length).toBeGreaterThan(0.8);
});

test.skipIf(!SHARED)("no page of H-DIBCO 2018 loses more than 2 points of Otsu's F-measure", async () => {
  const names = ['01', '02', '03', '04', '05', '06', '07', '08', '09', '10'].flatMap((n) => [
    `DIBCO2018_H${n}.jpg`,
    `DIBCO2018_H${n}.ink.png`,
  ]);
  const files = names.map((name) => [`pages/${name}`, readFileSync(join(SHARED, 'corpus/ink-masks', name))]);
  const data = folder({ ...Object.fromEntries(files), 'books.csv': 'book_id,split\npages,val\n' });
  const { ink } = await evaluate([data], { split: 'val', models: ['compact'] });
  const [untouched, , compact] = ink.rows;
  expect(Math.min(...compact.pages.map((score, i) => score - untouched.pages[i]))).toBeGreaterThan(-2);
  expect(ink.pages).toHaveLength(10);
});
