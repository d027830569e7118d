import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mapInOrder, range } from '../src/base/concurrency.ts';
import { mean, sum } from '../src/base/numbers.ts';
import { Random } from '../src/base/random.ts';
import { withTone } from '../src/corpus/lift-ink.ts';
import { cutLine } from '../src/corpus/lines.ts';
import { inkDrawn } from '../src/evaluate/harm.ts';
import { readRgb } from '../src/formats/picture.ts';
import { tonesOf } from '../src/image/levels.ts';
import { evenField } from '../src/image/planes.ts';
import { cornersOf, paintOutside, polygonMask } from '../src/image/polygon.ts';
import { psnr } from '../src/image/psnr.ts';
import { blankRaster, copyOf, crop, growBox, paste, wholeOf } from '../src/image/raster.ts';
import { toStrip } from '../src/image/resize.ts';
import { mirrored } from '../src/image/turn.ts';
import { readingStretch } from '../src/nets/reading.ts';
import { keepEndsBare } from '../src/restore/keep-ends-bare.ts';
import { keepLineMarks } from '../src/restore/keep-line-marks.ts';
import { restoreImage } from '../src/restore/restore-image.ts';
import { loadPredictor } from '../src/restore/restorer.ts';
import { grainy } from '../src/train/sampling/wear.ts';
import { example, SHARED } from './support/helpers.ts';

const line = await toStrip(await readRgb(example('clean', 1)));
const tones = tonesOf(line);
const { paper } = tones;
const [BLACK, BLUE] = [
  [30, 28, 26],
  [20, 60, 130],
];

function square(side, colour) {
  const image = blankRaster(side, side, 3);
  return { ...image, data: image.data.map((_, at) => colour[at % 3]) };
}

test.each([
  ['a speck that could be a dot comes back', { side: 7 }, true],
  ['a letter head that was half removed comes back', { side: 20, left: 0.45 }, true],
  ['blue ink comes back', { side: 20, colour: BLUE }, true],
  ['a blot that was wholly removed stays away', { side: 20 }, false],
  ['so do its pieces, where a stroke was drawn across it', { side: 15, crossed: true }, false],
  ['a speck that was taken for a stain stays away', { side: 7, opaque: false }, false],
])('in a single line, %s', (_, { side, colour = BLACK, left = 0, crossed, opaque = true }, comesBack) => {
  const [before, restored] = [copyOf(line), copyOf(line)];
  const lost = blankRaster(line.width, line.height, 1);
  paste(before, square(side, colour), 100, 20);
  const ghost = paper.map((level, c) => level + left * (colour[c] - level));
  paste(restored, square(side, ghost), 100, 20);
  if (crossed) paste(restored, crop(square(side, colour), { left: 0, top: 0, width: side, height: 3 }), 100, 26);
  paste(lost, blankRaster(side, side, 1, 255), opaque ? 100 : 300, 20);
  const corner = 21 * line.width + 101;
  keepLineMarks(before, { restored, lost }, tones, false);
  expect(restored.data[3 * corner + 1] <= colour[1]).toBe(comesBack);
  expect(lost.data[corner] === 255).toBe(opaque && !comesBack);
});

const realLine = async (name, [left, top, width, height]) =>
  toStrip(
    crop(await readRgb(join(SHARED, 'corpus/untranscribed', name, `${name}_01.jpg`)), { left, top, width, height }),
  );

test.skipIf(!SHARED).each([
  ['the heads of Kufic letters', 'alreq-kufic', [157, 430, 1677, 326]],
  ['a blue stroke', 'walters-w617', [333, 410, 741, 83]],
  ['a verse mark', 'aceh-quran', [7, 80, 919, 141]],
])('a real line keeps %s', async (_, name, box) => {
  const scan = await realLine(name, box);
  const { restored } = await restoreImage((await loadPredictor({})).predictor, scan);
  expect(psnr(scan, restored)).toBeGreaterThan(31);
});

test.each([0, 255])(
  'a trace is darkened between the words of a line, not past its ends, in padding of %i',
  (padding) => {
    const scan = blankRaster(300, 64, 3, padding);
    paste(scan, blankRaster(300, 52, 3, 200), 0, 6);
    for (const left of [80, 200]) paste(scan, blankRaster(10, 30, 3, 20), left, 16);
    const restored = copyOf(scan);
    const traces = [20, 140, 270];
    for (const left of traces) {
      paste(scan, blankRaster(10, 10, 3, 160), left, 26);
      paste(restored, blankRaster(10, 10, 3, 40), left, 26);
    }
    keepEndsBare(scan, restored, tonesOf(scan));
    expect(traces.map((left) => restored.data[3 * (30 * 300 + left + 5)])).toEqual([160, 40, 160]);
  },
);

test.each(['faithful', 'reading'])('the %s look draws nothing on rough paper past the end of a line', async (look) => {
  const { predictor } = await loadPredictor({ look });
  const margin = { left: 0, top: 0, width: 96, height: line.height };
  const sheet = square(line.width + margin.width + 4, paper);
  paste(sheet, line, margin.width + 4, 0);
  const drawn = await mapInOrder(range(0, 12), 1, async (seed) => {
    const random = new Random(seed, 'rough');
    const rough = grainy(crop(sheet, { ...margin, width: sheet.width }), undefined, random);
    paintOutside(rough, polygonMask(cornersOf(growBox(wholeOf(rough), -4)), wholeOf(rough)), 255);
    const { restored } = await restoreImage(predictor, rough);
    return inkDrawn(crop(rough, margin), crop(restored, margin));
  });
  expect(sum(drawn)).toBe(0);
});

test.skipIf(!SHARED)('nor on the real, grainy paper beside a verse', async () => {
  const page = await readRgb(join(SHARED, 'corpus/untranscribed/bulac-turc-52/BULAC_MS_TURC_52_0045.jpg'));
  const scan = cutLine(page, [
    [151, 743],
    [328, 746],
    [504, 746],
    [504, 809],
    [328, 809],
    [151, 806],
  ]);
  const { restored } = await restoreImage((await loadPredictor({})).predictor, scan);
  expect(inkDrawn(scan, restored)).toBeLessThan(10);
});

test.skipIf(!SHARED)('the reading look keeps a hand that leans as show-through does', async () => {
  const scan = await realLine('dpc-unknown-a', [7, 376, 955, 183]);
  const { restored } = await restoreImage((await loadPredictor({ look: 'reading' })).predictor, scan);
  const { paper, contrast } = tonesOf(scan);
  const firm = paper[1] * (1 - 0.6 * contrast);
  const cores = [...scan.data.keys()].filter((at) => at % 3 === 1 && scan.data[at] < firm);
  expect(mean(cores.map((at) => Number(restored.data[at] < 150)))).toBeGreaterThan(0.95);
});

test('the reading look draws a faint hand, paler than the text but darker than the scan has it', async () => {
  const { predictor } = await loadPredictor({ look: 'reading' });
  const drawn = async (image, share) => {
    const data = image.data.map((level, at) => paper[at % 3] + share * (level - paper[at % 3]));
    const guide = { paper: evenField(paper, readingStretch(tones.contrast)) };
    return tonesOf((await predictor.predict({ ...image, data }, guide)).restored).contrast;
  };
  for (const hand of [line, mirrored(line)]) {
    const faint = await drawn(hand, 0.3);
    expect(faint).toBeGreaterThan(0.3 * tones.contrast);
    expect(faint).toBeLessThan(0.8 * (await drawn(hand, 1)));
  }
});

test('the ink that the reading look is to draw keeps a paler seam, and nothing off the strokes', () => {
  const image = square(40, [200, 200, 200]);
  const ink = blankRaster(40, 40, 1);
  paste(image, square(12, [20, 20, 20]), 10, 10);
  paste(image, square(2, [170, 170, 170]), 15, 15);
  paste(image, square(4, [120, 120, 120]), 30, 30);
  paste(ink, blankRaster(12, 12, 1, 255), 10, 10);
  const [full, half] = [1, 0.5].map((strength) => withTone(image, ink, [200, 200, 200], strength).data);
  const [stroke, seam, stain] = [11, 15, 31].map((at) => 41 * at);
  expect(full[stroke]).toBeGreaterThan(220);
  expect(full[seam]).toBe(140);
  expect(full[stain]).toBe(0);
  expect(half[seam]).toBe(70);
});
