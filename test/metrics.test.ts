import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Random } from '../src/base/random.ts';
import { difference } from '../src/evaluate/difference.ts';
import { measureInkHarm } from '../src/evaluate/harm.ts';
import { makeProbes } from '../src/evaluate/probes.ts';
import { ssim } from '../src/evaluate/ssim.ts';
import { readRgb } from '../src/formats/picture.ts';
import { psnr } from '../src/image/psnr.ts';
import { blankRaster, copyOf, paste } from '../src/image/raster.ts';
import { hasDotlessLetters, normalizeText } from '../src/text/arabic.ts';
import { alignCharacters, characterErrors, errorRate, wordErrors } from '../src/text/edits.ts';
import { example, folder, oracle } from './support/helpers.ts';

const arabic = fc.string({ unit: fc.constantFrom(...'ابتن  '), maxLength: 30 }).map((text) => normalizeText(text));

test("CER and WER equal jiwer's, and PSNR and SSIM equal scikit-image's", async () => {
  const texts = await fc.sample(fc.tuple(arabic.filter(Boolean), arabic), { seed: 1, numRuns: 200 });
  const images = [1, 2, 3].map((n) => [example('clean', n), example('damaged', n)]);
  const expected = oracle('metrics', join(folder({ 'cases.json': JSON.stringify({ texts, images }) }), 'cases.json'));
  expect(errorRate(texts.map(([a, b]) => characterErrors(a, b)))).toBeCloseTo(expected.cer, 10);
  expect(errorRate(texts.map(([a, b]) => wordErrors(a, b)))).toBeCloseTo(expected.wer, 10);
  for (const [i, pair] of images.entries()) {
    const [a, b] = await Promise.all(pair.map((path) => readRgb(path)));
    expect(psnr(a, b)).toBeCloseTo(expected.psnr[i], 9);
    expect(ssim(a, b)).toBeCloseTo(expected.ssim[i], 9);
  }
});

test('an alignment spells both texts, at the cost of their distance', () => {
  const property = fc.property(arabic, arabic, (a, b) => {
    const pairs = alignCharacters(a, b);
    expect([0, 1].map((side) => pairs.map((pair) => pair[side]).join(''))).toEqual([a, b]);
    expect(pairs.filter(([x, y]) => x !== y)).toHaveLength(characterErrors(a, b).edits);
  });
  fc.assert(property, { seed: 1 });
  expect(errorRate([characterErrors('', 'باب')])).toBe(300);
});

describe('text rules', () => {
  test.each(['folded', 'published', 'full'])('%s ignores how a text was saved', (rule) => {
    const messy = `\ufeff\u200f${'أهل'.normalize('NFD')}\u00a0 \ufefb\u061c كتـــب\u200e\r\n`;
    expect(normalizeText(messy, rule)).toBe('أهل لا كتب');
  });

  test('each keeps what it says', () => {
    const text = 'ٱ ک ی ٮ ڡ ٯ ں ھ ہ پ چ گ ژ [بَ] ١٢';
    expect(normalizeText(text)).toBe('ا ك ي ب ف ق ن ه ه ب ج ك ز ب');
    expect(normalizeText(text, 'published')).toBe('ب');
    expect(normalizeText(text, 'full')).toBe('ٱ ک ی ٮ ڡ ٯ ں ھ ہ پ چ گ ژ بَ');
    expect(['ٮاب', 'فی الدار', 'بیت', 'باب'].map(hasDotlessLetters)).toEqual([true, true, false, false]);
  });
});

test('the paired bootstrap has the width that theory gives, and calls a gain in the noise unproven', () => {
  const random = new Random(1);
  const before = Array.from({ length: 400 }, () => ({ total: 100 * random.next(), weight: 1 }));
  const shifted = (by) => before.map(({ total }, i) => ({ total: total + by + (i % 2 ? 1 : -1), weight: 1 }));
  const clear = difference(before, shifted(-0.5), 'lower', 0);
  // The changes have a deviation of 1, so the interval is ± 1.96 / √400.
  expect((clear.high - clear.low) / 2).toBeCloseTo(0.098, 2);
  expect(clear).toMatchObject({ verdict: 'better', better: 200, worse: 200 });
  expect([-0.05, 0.5].map((by) => difference(before, shifted(by), 'lower', 0).verdict)).toEqual(['unproven', 'worse']);
  expect(difference(before, before, 'lower', 0).verdict).toBe('same');
});

describe('harm', async () => {
  const probes = (await makeProbes(0)).slice(0, 5);
  const blanks = [blankRaster(100, 64, 3, 200)];

  test('doing nothing does none', async () => {
    const { dots, blankInk, erasedInk } = await measureInkHarm(async (line) => line, probes, blanks);
    expect(dots.clean).toEqual({ visible: probes.flatMap((probe) => probe.dots).length, lost: 0, added: 0 });
    expect([dots.damaged.lost, dots.damaged.added, blankInk, erasedInk]).toEqual([0, 0, 0, 0]);
  });

  test('a dot that is wiped and a dot that is drawn are both counted', async () => {
    const vandal = async (line) => {
      const result = copyOf(line);
      for (const i of probes.find((probe) => probe.clean === line)?.dots[0] ?? [])
        result.data.fill(220, 3 * i, 3 * i + 3);
      paste(result, blankRaster(4, 4, 3), 0, 0);
      const erased = probes.find((probe) => probe.erased.image === line)?.erased;
      if (erased) paste(result, blankRaster(20, 4, 3), erased.box.left + 5, 30);
      return result;
    };
    const { dots, blankInk, erasedInk } = await measureInkHarm(vandal, probes, blanks);
    expect(dots.clean).toMatchObject({ lost: 5, added: 5 });
    expect(blankInk).toBeCloseTo(0.25);
    expect(erasedInk).toBeGreaterThan(5);
  });
});
