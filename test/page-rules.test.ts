import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRgb } from '../src/formats/picture.ts';
import { psnr } from '../src/image/psnr.ts';
import { blankRaster, copyOf, crop, paste } from '../src/image/raster.ts';
import { findWrittenArea } from '../src/page/written-area.ts';
import { confine } from '../src/restore/confine.ts';
import { keepFirmStrokes } from '../src/restore/keep-firm-strokes.ts';
import { restoreImage } from '../src/restore/restore-image.ts';
import { loadPredictor } from '../src/restore/restorer.ts';
import { SHARED } from './support/helpers.ts';
import { page } from './support/pages.ts';

test('a word that the network half erased comes back, with no conjecture beside it, and a faint mark does not', () => {
  const before = crop(page.clean, { left: 160, top: 290, width: 620, height: 700 });
  const word = { left: 200, top: 64, width: 160, height: 64 };
  const faint = { left: 300, top: 128, width: 40, height: 4 };
  const { paper } = findWrittenArea(before);
  const paled = (image, left) => ({
    ...image,
    data: image.data.map((level, at) => paper[at % 3] + left * (level - paper[at % 3])),
  });
  const restored = copyOf(before);
  paste(restored, paled(crop(before, word), 0.4), word.left, word.top);
  paste(before, paled(blankRaster(faint.width, faint.height, 3), 0.3), faint.left, faint.top);
  const area = findWrittenArea(before);
  const closeness = (box) => psnr(crop(before, box), crop(restored, box));
  expect(closeness(word)).toBeLessThan(20);
  const lost = blankRaster(before.width, before.height, 1);
  const guess =
    [...lost.data.keys()].find(
      (i) => before.data[3 * i + 1] - restored.data[3 * i + 1] < -60 && before.data[3 * i + 7] > paper[1] - 20,
    ) + 2;
  restored.data.fill(0, 3 * guess, 3 * guess + 3);
  lost.data[guess] = 255;
  keepFirmStrokes(before, { restored, lost }, area, new Float32Array(area.written.length), paper, false);
  expect(closeness(word)).toBeGreaterThan(35);
  expect(closeness(faint)).toBeLessThan(15);
  expect(lost.data[guess]).toBe(0);
  expect(restored.data[3 * guess + 1]).toBeGreaterThan(paper[1] - 30);
});

test('a reading copy gets back a sharp mark that stands alone, but not a smudge that is as dark', () => {
  const before = crop(page.clean, { left: 160, top: 290, width: 620, height: 700 });
  const { paper } = findWrittenArea(before);
  const gap = blankRaster(160, 64, 3);
  const darknessAt = (x, y) =>
    Math.abs(x - 40) < 2 && Math.abs(y - 32) < 6 ? 0.75 : 0.75 * Math.exp(-((x - 108) ** 2 + (y - 28) ** 2) / 40);
  gap.data = gap.data.map((_, at) => paper[at % 3] * (1 - darknessAt(((at / 3) | 0) % 160, (at / 480) | 0)));
  paste(before, gap, 200, 64);
  const area = findWrittenArea(before);
  const restored = copyOf(before);
  paste(restored, { ...gap, data: gap.data.map((_, at) => paper[at % 3]) }, 200, 64);
  const lost = blankRaster(before.width, before.height, 1);
  const greensAfter = (reading) => {
    const prediction = { restored: copyOf(restored), lost };
    keepFirmStrokes(before, prediction, area, new Float32Array(area.written.length), paper, reading);
    return [96 * 620 + 240, 92 * 620 + 308].map((i) => prediction.restored.data[3 * i + 1] < paper[1] / 2);
  };
  expect(greensAfter(true)).toEqual([true, false]);
  expect(greensAfter(false)).toEqual([true, true]);
});

test.skipIf(!SHARED).each([
  ['a small gold medallion', 'alreq-kufic/alreq-kufic_01.jpg', { left: 160, top: 300, width: 160, height: 160 }],
  ['the head of a Kufic letter', 'alreq-kufic/alreq-kufic_01.jpg', { left: 310, top: 360, width: 200, height: 100 }],
  ['a small brown heading', 'bnf-arabe-409/bnf-arabe-409_01.jpg', { left: 375, top: 255, width: 330, height: 55 }],
  ['a gold cartouche', 'bulac-turc-52/BULAC_MS_TURC_52_0021.jpg', { left: 235, top: 325, width: 110, height: 95 }],
])('%s survives on a real page', async (_, file, box) => {
  const scan = await readRgb(join(SHARED, 'corpus/untranscribed', file));
  const { restored } = await restoreImage((await loadPredictor({})).predictor, scan, {});
  expect(psnr(crop(scan, box), crop(restored, box))).toBeGreaterThan(30);
});

test('a change to red ink is refused, even if its green stays the same', () => {
  const pixel = (...colour) => ({ width: 1, height: 1, channels: 3, data: Uint8Array.from(colour) });
  const prediction = { restored: pixel(212, 50, 40), lost: blankRaster(1, 1, 1) };
  const colours = { paper: [230, 224, 212], contrast: 0.7, gold: blankRaster(1, 1, 1) };
  confine(pixel(200, 50, 45), prediction, blankRaster(1, 1, 1, 255), colours);
  expect([...prediction.restored.data]).toEqual([200, 50, 45]);
});
