import { expect, test } from 'vitest';
import { zeros } from '../src/base/numbers.ts';
import { Random } from '../src/base/random.ts';
import { gradients, scope, Tensor } from '../src/engine/torch/tensor.ts';
import { readRgb } from '../src/formats/picture.ts';
import { levelsOf } from '../src/image/levels.ts';
import { blankRaster, copyOf, paste, toGrey } from '../src/image/raster.ts';
import { resize, toStrip } from '../src/image/resize.ts';
import { writeInk } from '../src/readers/ctc.ts';
import { loadCritic } from '../src/train/critic.ts';
import { inkForCritic } from '../src/train/ctc-critic.ts';
import { collate } from '../src/train/sampling/pairs.ts';
import { restorerLosses } from '../src/train/tasks/restore-loss.ts';
import { example, exampleText, relativeError } from './support/helpers.ts';

const critic = await loadCritic('critic', { name: 'cpu', bfloat16: false });
const line = await toStrip(await readRgb(example('clean', 1)));
const planes = (bytes) => Tensor.from(bytes).permute(0, 3, 1, 2).div(255);

/** The line with a hole from x = 150 to 230, padded to 640 px. */
function batchOf(text) {
  const [image, lost] = [copyOf(line), blankRaster(line.width, 64, 1)];
  paste(image, blankRaster(80, 64, 3, 120), 150, 0);
  paste(lost, blankRaster(80, 64, 1, 255), 150, 0);
  return collate([{ clean: line, damaged: { image, altered: lost, lost }, text }], 640);
}

/** The loss of a network that returns its input, and how hard it pulls on the columns from `left` to `right`. */
function pull(batch, weights, left = 0, right = 640) {
  return scope(() => {
    const change = Tensor.from(zeros(1, 3, 64, 640)).requireGrad();
    const network = { forward: (_, image) => ({ restored: image.add(change) }) };
    const [loss] = restorerLosses(
      { network, weights: { pixels: 0, sound: 0, ...weights }, critic, device: 'cpu' },
      undefined,
      [batch],
      new Random(1),
    );
    return {
      loss: loss.item(),
      gradient: gradients(loss, [change])[0]
        .narrow(3, left, right - left)
        .abs()
        .sum()
        .item(),
    };
  });
}

test('the critic sees in training what it sees when it reads', async () => {
  const batch = batchOf('باب');
  scope(() => {
    batch.seen = inkForCritic(
      { images: planes(batch.clean), page: planes(batch.masks.page), lines: batch.lines },
      'cpu',
    ).toArray();
  });
  const expected = zeros(...batch.seen.shape);
  writeInk(await resize(toGrey(line), line.width, 48), levelsOf(line), expected.data);
  expect(relativeError(batch.seen.data, expected.data)).toBeLessThan(0.1);
});

test('the critic prefers the right text', () => {
  const weights = { critic: { weight: 1, guard: true } };
  expect(pull(batchOf(exampleText(1)), weights).loss).toBeLessThan(pull(batchOf(exampleText(2)), weights).loss / 5);
});

test('a guess where nothing is left earns nothing', () => {
  const inHole = (guard) => pull(batchOf(exampleText(1)), { critic: { weight: 1, guard } }, 160, 220).gradient;
  expect(inHole(false)).toBeGreaterThan(0);
  expect(inHole(true)).toBe(0);
  expect(pull(batchOf(exampleText(1)), { critic: { weight: 1, guard: true } }, 240, 400).gradient).toBeGreaterThan(0);
});

test.each(['', 'ٮاب العلم', 'باب '.repeat(60)])('a line with no usable text trains on pixels alone: %#', (text) => {
  expect(pull(batchOf(text), { pixels: 1, critic: { weight: 1, guard: true } })).toEqual(
    pull(batchOf(text), { pixels: 1 }),
  );
});

test('padding counts for nothing', () => {
  const batch = batchOf(exampleText(1));
  const { loss } = pull(batch, { pixels: 1 });
  const total = batch.clean.data.reduce((sum, value, i) => sum + Math.abs(value - batch.damaged.data[i]), 0);
  expect(loss).toBeCloseTo(total / 255 / line.data.length, 5);
  batch.damaged.data[3 * 630] = 255;
  expect(pull(batch, { pixels: 1, critic: { weight: 1, guard: true } }, line.width).gradient).toBe(0);
});

test('darkening a stain is charged as invention, and darkening a faded stroke only by its error', () => {
  const charge = (clean, damaged) => {
    const [altered, lost] = [255, 0].map((level) => blankRaster(640, 64, 1, level));
    const image = blankRaster(640, 64, 3, damaged);
    const batches = [collate([{ clean: blankRaster(640, 64, 3, clean), damaged: { image, altered, lost } }], 640)];
    const network = { forward: (_, input) => ({ restored: input.sub(0.2) }) };
    const context = { network, weights: { pixels: 0, sound: 0, invented: 1 }, device: 'cpu' };
    return scope(() => [...restorerLosses(context, undefined, batches, new Random(1))][0].item());
  };
  expect(charge(220, 180)).toBeCloseTo(0.2, 4);
  expect(charge(160, 180)).toBe(0);
});

test("the logarithm of an image's error pulls harder on a faint mark than on a deep one of the same size", () => {
  const withMark = (depth) => {
    const [paper, marked] = [200, 200 - depth].map((level) => blankRaster(640, 64, 3, level));
    const none = blankRaster(640, 64, 1);
    return collate([{ clean: paper, damaged: { image: marked, altered: none, lost: none } }], 640);
  };
  const [faint, deep] = [20, 100].map((depth) => pull(withMark(depth), { logSquared: 1 }));
  expect(faint.loss).toBeCloseTo(Math.log1p((20 / 255) ** 2 / 1.25e-4), 3);
  expect(faint.gradient / deep.gradient).toBeCloseTo(4.9, 1);
});
