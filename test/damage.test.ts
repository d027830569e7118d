import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mean } from '../src/base/numbers.ts';
import { Random } from '../src/base/random.ts';
import { openDataset } from '../src/corpus/dataset.ts';
import { loadStrips } from '../src/corpus/lines.ts';
import { applyDamage } from '../src/damage/damage.ts';
import { DAMAGE_KINDS, PROFILES } from '../src/damage/profiles.ts';
import { benchmarkVariants } from '../src/damage/variants.ts';
import { ssim } from '../src/evaluate/ssim.ts';
import { readRgb } from '../src/formats/picture.ts';
import { paintOutside, polygonMask } from '../src/image/polygon.ts';
import { psnr } from '../src/image/psnr.ts';
import { blankRaster, copyOf, toGrey, toRgb } from '../src/image/raster.ts';
import { example, folder, SHARED, tarmim } from './support/helpers.ts';

const [line, other] = await Promise.all([1, 2].map((n) => readRgb(example('clean', n))));
const damage = (image, seed, settings = {}) =>
  applyDamage(image, { verso: () => other, ...settings }, new Random(seed));
const share = (mask) => mask.data.filter(Boolean).length / mask.data.length;

test.each(DAMAGE_KINDS)('%s is local, and its masks tell the truth', (kind) => {
  const before = copyOf(line);
  const results = [1, 2, 3, 4, 5, 6].map((seed) => damage(line, seed, { kinds: [kind] }));
  for (const { image, altered, lost } of results) {
    expect(share(altered)).toBeGreaterThan(0);
    expect(share(altered)).toBeLessThan(0.7);
    expect(lost.data.every((value, i) => !value || altered.data[i])).toBe(true);
    expect(
      image.data.every((value, at) => altered.data[Math.floor(at / 3)] || Math.abs(value - line.data[at]) < 4),
    ).toBe(true);
  }
  expect(results.some(({ lost }) => share(lost) > 0)).toBe(
    ['erasure', 'tear', 'worm-holes', 'ink-blot'].includes(kind),
  );
  expect(Buffer.compare(line.data, before.data)).toBe(0);
});

test('holes show a dark or a pale backing', () => {
  const levels = Array.from({ length: 12 }, (_, seed) => {
    const { image, lost } = damage(line, seed, { kinds: ['tear'] });
    return mean([...toGrey(image).data.filter((_, i) => lost.data[i])]);
  });
  expect(Math.min(...levels)).toBeLessThan(70);
  expect(Math.max(...levels)).toBeGreaterThan(190);
});

test("a blot takes the line's own ink, and a grey scan stays grey", () => {
  const red = { ...line, data: line.data.map((value, at) => (at % 3 ? value : 220)) };
  const { image, lost } = damage(red, 3, { kinds: ['ink-blot'], severity: 3 });
  const channel = (c) => mean([...image.data.filter((_, at) => at % 3 === c && lost.data[Math.floor(at / 3)])]);
  expect(channel(0)).toBeGreaterThan(2 * channel(1));
  const { data } = damage(toRgb(toGrey(line)), 1, { severity: 8 }).image;
  expect(data.every((value, at) => value === data[at - (at % 3)])).toBe(true);
});

test('what bleeds through is the verso, mirrored', () => {
  // A ramp that darkens to the right, again and again.
  const verso = blankRaster(60, 64, 1);
  verso.data = verso.data.map((_, i) => (i % 60 < 45 ? 250 : 250 - 15 * ((i % 60) - 44)));
  const { data } = toGrey(
    damage(blankRaster(600, 64, 3, 220), 1, { kinds: ['bleed-through'], severity: 3, verso: () => verso }).image,
  );
  const steps = [...data].map((value, i) => value - (data[i - 1] ?? value));
  // Mirrored, it darkens at once and recovers slowly, so the large steps are the downward ones.
  expect(mean(steps.map((step) => step ** 3))).toBeLessThan(-1);
});

test.each([0, 255])('the %i around a polygon crop is left alone', (value) => {
  const cropped = copyOf(line);
  const inside = polygonMask(
    [
      [5, 30],
      [200, 6],
      [line.width - 5, 40],
      [250, 70],
    ],
    { left: 0, top: 0, ...line },
  );
  paintOutside(cropped, inside, value);
  const { image, altered } = damage(cropped, 1, { severity: 6 });
  expect(share(altered)).toBeGreaterThan(0.05);
  expect(image.data.every((sample, at) => inside.data[Math.floor(at / 3)] || sample === value)).toBe(true);
});

test('any small image can be damaged, the same way twice', async () => {
  const size = fc.integer({ min: 1, max: 70 });
  const property = fc.property(size, size, fc.integer({ min: 0, max: 255 }), fc.nat(), (width, height, level, seed) => {
    const settings = { profile: PROFILES.varied, lineHeight: 32 };
    const [a, b] = [0, 1].map(() => damage(blankRaster(width, height, 3, level), seed, settings).image);
    return a.width === width && Buffer.compare(a.data, b.data) === 0;
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('the benchmark profile is frozen', () => {
  const paper = blankRaster(400, 64, 3);
  paper.data = paper.data.map((_, at) => (Math.floor(at / 3) % 23 < 4 ? 40 : 220 - 15 * (at % 3)));
  const hash = createHash('sha256');
  for (const { image, lost } of benchmarkVariants([{ stem: 'a', manuscript: 'b', image: paper }], 40, 0))
    hash.update(image.data).update(lost.data);
  expect(hash.digest('hex').slice(0, 16)).toBe('355c3d47855b37ce');
});

test.skipIf(!SHARED)('the benchmark damage scores about the published 22.8 dB and 0.95', async () => {
  const scans = await openDataset([join(SHARED, 'corpus/manuscripts')], 0);
  const variants = [
    ...benchmarkVariants(await loadStrips(scans.filter((scan) => scan.split === 'val' && !scan.damaged)), 8, 0),
  ];
  expect(Math.abs(mean(variants.map(({ line, image }) => psnr(line.image, image))) - 22.8)).toBeLessThan(0.5);
  expect(mean(variants.map(({ line, image }) => ssim(line.image, image)))).toBeCloseTo(0.95, 2);
});

test('the command follows its seed, kinds and severity', async () => {
  const run = (...flags) => {
    const out = folder();
    expect(tarmim('damage', 'examples/clean', '-o', out, ...flags).status).toBe(0);
    return out;
  };
  const bytes = (out) => readFileSync(join(out, 'line1.png'));
  const first = bytes(run('--seed', 5));
  expect(bytes(run('--seed', 5))).toEqual(first);
  expect(bytes(run('--seed', 6))).not.toEqual(first);
  expect(psnr(line, await readRgb(join(run('--severity', 0), 'line1.png')))).toBe(60);
  const stains = run('--kinds', 'foxing,water-stains', '--masks');
  expect(readdirSync(stains).filter((name) => name.endsWith('.png'))).toHaveLength(12);
  expect(share(await readRgb(join(stains, 'line1.lost.png')))).toBe(0);
  expect(tarmim('damage', 'examples/clean', '-o', folder(), '--kinds', 'fire')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('got fire'),
  });
});
