import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { aten, gradients, scope, Tensor } from '../src/engine/torch/tensor.ts';
import { encodePng, readRgb } from '../src/formats/picture.ts';
import { toPublishedHeight } from '../src/image/pillow-resize.ts';
import { toPlanes } from '../src/image/planes.ts';
import { crop } from '../src/image/raster.ts';
import { resize } from '../src/image/resize.ts';
import { readFiles, train } from '../src/index.ts';
import { loadModel } from '../src/nets/model-file.ts';
import { RESNET_50, resnet } from '../src/nets/resnet.ts';
import { toCanvas } from '../src/readers/hatformer/canvas.ts';
import { HatFormer } from '../src/readers/hatformer/hatformer.ts';
import { Perceptual } from '../src/train/perceptual.ts';
import { loadRecipe } from '../src/train/recipe.ts';
import {
  example,
  exampleText,
  folder,
  largestDifference,
  livelyWeights,
  oracle,
  readTensors,
  recipeFile,
  relativeError,
  smallCorpus,
  tensorBytes,
} from './support/helpers.ts';

/** TARMIM_FULL_SIZE names the HATFormer to check in place of the tiny ones. */
const FULL_SIZE = process.env.TARMIM_FULL_SIZE;
const CPU = { name: 'cpu', bfloat16: false };
const WIDTHS = [100, 384, 700, 1152];

const texts = [1, 2, 3, 4].map(exampleText);
const lines = await Promise.all(
  // Scans of other heights, so that the scaling is checked too.
  [64, 97, 40, 130].map(async (height, i) =>
    resize(await readRgb(example('damaged', i + 1)), Math.ceil((WIDTHS[i] * height) / 64), height),
  ),
);
const files = await Promise.all(lines.map(async (line, i) => [`lines/${i}.png`, await encodePng(line)]));
const path = folder({ 'texts.json': JSON.stringify(texts), ...Object.fromEntries(files) });
const resnetName = FULL_SIZE ? 'timm/resnet50.a1_in1k' : join(path, 'resnet');
const hatformers = oracle('judges', path, ...(FULL_SIZE ? [resnetName, FULL_SIZE] : []));
const expected = readTensors(join(path, 'expected.safetensors'));

function stripOf(line, width) {
  const whole = { left: 0, top: 0, width, height: 64 };
  return Tensor.from(toPlanes(crop(toPublishedHeight(line), whole), whole));
}

test('the canvas equals the published preprocessing', () => {
  expect(lines.map((line) => toPublishedHeight(line).width)).toEqual(WIDTHS);
  scope(() => {
    const strips = aten(
      'cat',
      lines.map((line) => stripOf(line, 1152)),
    ).requireGrad();
    const canvas = toCanvas(strips, WIDTHS);
    expect(largestDifference(canvas.toArray().data, expected.get('canvas').data)).toBe(0);
    // Each pixel of a line lands once, and the padding not at all.
    const reach = gradients(canvas.sum(), [strips])[0].sum([1, 2, 3]).toArray().data;
    expect([...reach]).toEqual(WIDTHS.map((width) => 2 * 3 * 64 * width));
  });
});

test("ResNet's features equal timm's", async () => {
  const perceptual = await Perceptual.load(resnetName, FULL_SIZE ? RESNET_50 : [2, 1, 1, 1], CPU);
  scope(() => {
    const errors = perceptual
      .features(stripOf(lines[1], 384))
      .map((stage, i) => relativeError(stage.toArray().data, expected.get(`stage ${i}`).data));
    if (FULL_SIZE) console.log('ResNet-50 features, relative error:', errors);
    expect(errors).toHaveLength(4);
    expect(Math.max(...errors)).toBeLessThan(1e-3);
  });
});

describe.each(hatformers)('HATFormer %# against transformers', async ({ name, ids, loss, greedy, beam, readings }) => {
  const model = await HatFormer.load(name, CPU);

  test('has the same labels, loss and gradient at the pixels', () => {
    expect(texts.map((text) => model.labelsOf(text))).toEqual(ids);
    scope(() => {
      const canvas = Tensor.from(expected.get('canvas')).requireGrad();
      const ours = model.loss(canvas, texts);
      const errors = [
        Math.abs(ours.item() / loss - 1),
        relativeError(gradients(ours, [canvas])[0].toArray().data, expected.get(`${name} gradient`).data),
      ];
      if (FULL_SIZE) console.log('HATFormer loss and gradient, relative error:', errors);
      expect(Math.max(...errors)).toBeLessThan(1e-3);
    });
  });

  test('finds the same tokens by greedy and by beam search', () => {
    const search = (beams) =>
      texts.map((_, i) => scope(() => model.generate(Tensor.from(expected.get('canvas')).narrow(0, i, 1), beams)));
    expect(search(1)).toEqual(greedy);
    expect(search(3)).toEqual(beam);
    expect(beam).not.toEqual(greedy);
  });

  test('reads files', async () => {
    const found = await readFiles([join(path, 'lines')], { reader: name });
    expect(found.map(({ text }) => text)).toEqual(readings);
  });
});

test.skipIf(FULL_SIZE)('recaware trains on the published schedule, with both judges', async () => {
  const { sampling, loss, optimizer, seed, damage } = await loadRecipe('recaware');
  expect([sampling, optimizer.learningRate, optimizer.betas, seed]).toEqual([
    { kind: 'strips', batch: 8, variants: 4, epochs: 20 },
    2e-4,
    [0.5, 0.999],
    1337,
  ]);
  expect(damage.kinds).toHaveLength(6);
  expect(await loadRecipe('unimodal')).toEqual({
    ...(await loadRecipe('recaware')),
    loss: { ...loss, critic: undefined },
    select: 'psnr',
  });

  const recipe = recipeFile('recaware', {
    architecture: { kind: 'unet', base: 4, depth: 4 },
    sampling: { ...sampling, batch: 4, variants: 2, epochs: 1 },
    loss: {
      ...loss,
      perceptual: {
        ...loss.perceptual,
        model: folder({ 'model.safetensors': tensorBytes(livelyWeights(resnet(RESNET_50.slice(0, 1)).parameters)) }),
        stages: 1,
      },
    },
  });
  const notices = [];
  const { model, history } = await train([await smallCorpus()], folder(), {
    recipe,
    critic: hatformers[0].name,
    threads: 1,
    onNotice: (notice) => notices.push(notice),
  });
  expect(history.losses).toHaveLength(2);
  expect(notices.join()).toContain('the critic has no record of its training data');
  expect((await loadModel(model)).card).toMatchObject({ recorded: false, critics: [expect.any(String)] });
});
