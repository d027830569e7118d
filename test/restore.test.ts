import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, test, vi } from 'vitest';
import { mean } from '../src/base/numbers.ts';
import { onnxRunner } from '../src/engine/onnx/runner.ts';
import { decodePicture, encodePng, readRgb } from '../src/formats/picture.ts';
import { tonesOf } from '../src/image/levels.ts';
import { evenField } from '../src/image/planes.ts';
import { psnr } from '../src/image/psnr.ts';
import { blankRaster, copyOf, paste, stack, toGrey, toRgb } from '../src/image/raster.ts';
import { resize } from '../src/image/resize.ts';
import { Restorer, restore } from '../src/index.ts';
import { restorerNetwork } from '../src/nets/architecture.ts';
import { loadModel } from '../src/nets/model-file.ts';
import { carry } from '../src/restore/carry.ts';
import { CHANGE_COLOURS, changeMap } from '../src/restore/change-map.ts';
import { Predictor } from '../src/restore/predictor.ts';
import { example, largestDifference } from './support/helpers.ts';

const damagedFile = readFileSync(example('damaged', 1));
const [clean, damaged] = await Promise.all(['clean', 'damaged'].map((state) => readRgb(example(state, 1))));
const restored = async (bytes, options?) => (await decodePicture((await restore(bytes, options)).image)).pixels;

describe('the shipped model', () => {
  test('repairs the examples, and leaves their clean twins almost alone', async () => {
    const gains = [];
    for (const n of [1, 2, 3, 4]) {
      const [truth, input] = await Promise.all(['clean', 'damaged'].map((state) => readRgb(example(state, n))));
      gains.push(psnr(truth, await restored(readFileSync(example('damaged', n)))) - psnr(truth, input));
      const untouched = await restored(readFileSync(example('clean', n)));
      expect(psnr(truth, untouched)).toBeGreaterThan(40);
      expect(untouched.data.filter((value, i) => value === truth.data[i]).length / truth.data.length).toBeGreaterThan(
        0.9,
      );
    }
    expect(mean(gains)).toBeGreaterThan(5);
  });

  test('has a strength that scales the change', async () => {
    const [none, half, full] = await Promise.all([0, 0.5, 1].map((strength) => restored(damagedFile, { strength })));
    expect(largestDifference(none.data, damaged.data)).toBe(0);
    expect(mean([...half.data].map((value, i) => Math.abs(value - (full.data[i] + damaged.data[i]) / 2)))).toBeLessThan(
      0.2,
    );
    await expect(restore(damagedFile, { strength: 2 })).rejects.toThrow(
      'strength: expected a number from 0 to 1, got 2',
    );
  });

  test('gives the same pixels in tiles as whole', async () => {
    const { card, weights } = await loadModel('compact');
    const runner = await onnxRunner(restorerNetwork(card.architecture).forward, weights, ['restored', 'lost'], 1);
    const page = stack(Array(8).fill(damaged), 0);
    const run = vi.spyOn(runner, 'run');
    const [tiled, whole] = await Promise.all(
      [{ width: 192, height: 224 }, undefined].map((tile) =>
        new Predictor(runner, card.architecture, tile).predict(page, { paper: evenField(tonesOf(page).paper) }),
      ),
    );
    expect(largestDifference(tiled.restored.data, whole.restored.data)).toBeLessThanOrEqual(1);
    expect(run.mock.calls.length).toBeGreaterThan(8);
    expect(psnr(page, whole.restored)).toBeLessThan(40);
  });

  test('repairs the far end of a very long line', async () => {
    const [long, truth] = [damaged, clean].map((last) => {
      const line = blankRaster(12 * clean.width, clean.height, 3);
      for (let i = 0; i < 12; i++) paste(line, i < 11 ? clean : last, i * clean.width, 0);
      return line;
    });
    expect(psnr(truth, await restored(await encodePng(long)))).toBeGreaterThan(psnr(truth, long) + 3);
  });

  test('is refused as a reader would be, by its kind', () =>
    expect(Restorer.load({ model: 'reader' })).rejects.toThrow('expected a restorer'));
});

describe('files as users save them', () => {
  const source = () => sharp(damagedFile);
  test.each([
    ['16-bit', () => source().toColourspace('rgb16').png()],
    ['alpha', () => source().ensureAlpha().png()],
    ['WebP', () => source().webp({ lossless: true })],
    ['tiled TIFF', () => source().tiff({ tile: true, compression: 'lzw' })],
    [
      'turned',
      async () =>
        sharp(await source().rotate(270).toBuffer())
          .withMetadata({ orientation: 6 })
          .png(),
    ],
  ])('%s gives the picture that its 8-bit RGB twin gives', async (_, make) => {
    const [ours, twin] = [await restored(await (await make()).toBuffer()), await restored(damagedFile)];
    expect(psnr(twin, toRgb(ours))).toBeGreaterThan(48);
  });

  test.each([
    ['grey', () => source().toColourspace('b-w').png()],
    [
      '16-bit grey TIFF',
      () =>
        source()
          .toColourspace('grey16')
          .tiff({ compression: 'none', xres: 400 / 25.4, yres: 400 / 25.4 }),
    ],
    ['grey with alpha', () => source().ensureAlpha().toColourspace('b-w').png()],
    ['a profile', () => source().withIccProfile('p3').withDensity(600).png()],
    [
      'a profile in a 16-bit TIFF',
      () => source().toColourspace('rgb16').withIccProfile('p3').tiff({ compression: 'none' }),
    ],
    ['a grey profile', () => source().toColourspace('b-w').withIccProfile('sgrey').png()],
  ])('%s keeps its depth, colour, profile and DPI', async (_, make) => {
    const input = await make().toBuffer();
    const describeFile = async (bytes) => {
      const { format, width, height, channels, depth, space, icc, density = 72 } = await sharp(bytes).metadata();
      return { format, width, height, channels, depth, space, icc, density };
    };
    const { image } = await restore(input);
    expect(await describeFile(image)).toEqual(await describeFile(input));
    const { pixels } = await decodePicture(input);
    expect(largestDifference((await restored(input, { strength: 0 })).data, pixels.data)).toBe(0);
    expect(psnr(toRgb(pixels), toRgb((await decodePicture(image)).pixels))).toBeLessThan(35);
  });

  test.each([
    [1, 1],
    [1, 700],
    [3000, 1],
    [17, 5],
  ])('%i × %i comes back at its own size', async (width, height) => {
    expect(await restored(await encodePng(blankRaster(width, height, 3, 200)))).toMatchObject({ width, height });
  });
});

describe("the scan's own size", () => {
  test('a filled hole leaves no ghost of its sharp edge', async () => {
    const scan = blankRaster(400, 192, 3, 200);
    paste(scan, blankRaster(61, 47, 3, 10), 100, 70);
    const working = await resize(scan, 133, 64);
    const { data } = carry(scan, working, blankRaster(133, 64, 3, 200));
    expect(largestDifference(data, new Uint8Array(data.length).fill(200))).toBeLessThan(12);
  });
});

test('the change map tells ink added, marks removed and conjecture apart', () => {
  const [before, after, lost] = [copyOf(clean), copyOf(clean), toGrey(blankRaster(clean.width, clean.height, 3))];
  const black = blankRaster(1, 1, 3);
  paste(after, black, 0, 0);
  paste(before, black, 1, 0);
  paste(after, black, 2, 0);
  lost.data[2] = 255;
  const { added, removed, conjecture } = CHANGE_COLOURS;
  expect([...changeMap(before, after, { lost }).data.subarray(0, 9)]).toEqual([...added, ...removed, ...conjecture]);
});
