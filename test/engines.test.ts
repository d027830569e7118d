import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { zeros } from '../src/base/numbers.ts';
import { onnxRunner } from '../src/engine/onnx/runner.ts';
import { libtorch } from '../src/engine/torch/binding.ts';
import { openDevice } from '../src/engine/torch/device.ts';
import { TorchOps, torchRunner } from '../src/engine/torch/ops.ts';
import { aten, atenAll, gradients, scope, Tensor } from '../src/engine/torch/tensor.ts';
import { suitsWinograd, winogradConv } from '../src/engine/torch/winograd.ts';
import { isReader, networkOf } from '../src/nets/architecture.ts';
import { loadModel } from '../src/nets/model-file.ts';
import { muonStep } from '../src/train/muon.ts';
import { Optimizer } from '../src/train/optimizer.ts';
import { loadRecipe } from '../src/train/recipe.ts';
import {
  folder,
  largestDifference,
  livelyWeights,
  oracle,
  randomArray,
  readTensors,
  relativeError,
  tensorBytes,
} from './support/helpers.ts';

const [compact, reader, critic, published] = await Promise.all(
  ['compact', 'reader', 'critic', 'unimodal'].map(async (name) => (await loadRecipe(name)).architecture),
);
const smallUnet = { ...published, base: 4 };
const inputFor = (architecture) => (isReader(architecture) ? randomArray(2, 1, 48, 72) : randomArray(2, 3, 32, 80));

async function expectEnginesToAgree(architecture, weights) {
  const { forward } = networkOf(architecture);
  const input = inputFor(architecture);
  const eager = await torchRunner(forward, TorchOps.upload(weights), 'cpu').run(input);
  const graph = await (await onnxRunner(forward, weights, Object.keys(eager), 1)).run(input);
  for (const [name, expected] of Object.entries(eager)) {
    expect(graph[name].shape).toEqual(expected.shape);
    expect(largestDifference(graph[name].data, expected.data), name).toBeLessThan(
      1e-4 * Math.max(1, ...expected.data.map(Math.abs)),
    );
  }
}

describe('ONNX Runtime and libtorch agree', () => {
  test.each([
    compact,
    reader,
    critic,
    smallUnet,
    { ...smallUnet, norm: 'instance-affine', bias: true },
    { ...smallUnet, norm: 'instance', activation: 'residual' },
  ])('on random weights of $kind $norm', (architecture) =>
    expectEnginesToAgree(architecture, livelyWeights(networkOf(architecture).parameters)),
  );

  test.each(['compact', 'reader', 'critic'])('on the shipped %s', async (name) => {
    const { card, weights } = await loadModel(name);
    await expectEnginesToAgree(card.architecture, weights);
  });
});

describe('against PyTorch', () => {
  const cases = [compact, reader, critic, smallUnet].map((architecture) => {
    const network = networkOf(architecture);
    const [weights, input] = [livelyWeights(network.parameters), inputFor(architecture)];
    const path = folder({
      'architecture.json': JSON.stringify(architecture),
      'weights.safetensors': tensorBytes([...weights, ['input', input]]),
    });
    return { kind: architecture.kind, network, weights, input, path };
  });
  beforeAll(() => oracle('networks', ...cases.map(({ path }) => path)));

  test.each(cases)('$kind has the same output, gradients and AdamW steps', ({ network, weights, input, path }) => {
    const expected = readTensors(join(path, 'expected.safetensors'));
    const ops = TorchOps.upload(weights, 'cpu', { training: true });
    ops.dropout = (x) => x;
    const learned = new Map(
      network.parameters.filter((entry) => entry.learned).map(({ name }) => [name, ops.tensors.get(name)]),
    );
    const optimizer = new Optimizer(
      network.parameters,
      ops.tensors,
      { betas: [0.5, 0.999], weightDecay: 10 },
      { name: 'cpu' },
    );
    const run = () => Object.values(network.forward(ops, Tensor.from(input)))[0];
    const lossOf = (output) => output.mul(output).mean();

    scope(() => {
      const output = run();
      expect(relativeError(output.toArray().data, expected.get('output').data)).toBeLessThan(1e-4);
      const names = [...learned.keys()].filter((name) => !name.startsWith('early'));
      const found = gradients(
        lossOf(output),
        names.map((name) => learned.get(name)),
      );
      for (const [i, name] of names.entries())
        expect(relativeError(found[i].toArray().data, expected.get(name).data), name).toBeLessThan(5e-3);
    });
    for (const [i, value] of expected.get('losses').data.entries()) {
      scope(() => {
        const loss = lossOf(run());
        expect(loss.item() / value).toBeCloseTo(1, 3);
        optimizer.step(optimizer.gradientsOf([loss]).slice(1), i + 1, 1e-4);
      });
    }
  });
});

test('the published generator has 31,037,763 parameters', () => {
  const learned = networkOf(published).parameters.filter((entry) => entry.learned);
  expect(learned.reduce((total, { shape }) => total + shape.reduce((a, b) => a * b), 0)).toBe(31_037_763);
});

describe('the binding', () => {
  test('frees each scope, so that memory stays flat', () => {
    const big = randomArray(1, 1024, 1024);
    const round = () =>
      scope(() => {
        const x = Tensor.from(big).requireGrad();
        gradients(x.mul(x).sum(), [x]);
      });
    for (let i = 0; i < 5; i++) round();
    const [live, memory] = [libtorch().liveTensors(), process.memoryUsage.rss()];
    for (let i = 0; i < 100; i++) round();
    expect(libtorch().liveTensors()).toBe(live);
    // Each round makes 12 MB of tensors.
    expect(process.memoryUsage.rss() - memory).toBeLessThan(100e6);
  });

  test('names the operation and the sizes in an error, and refuses a freed tensor', () => {
    expect(() => scope(() => Tensor.from(randomArray(2, 3)).add(Tensor.from(randomArray(4))))).toThrow(
      'add.Tensor([2,3], [4])',
    );
    const { escaped } = scope(() => ({ escaped: Tensor.from(randomArray(2)) }));
    expect(() => escaped.toArray()).toThrow('after its scope ended');
  });

  test('refuses a device that is unknown or missing', () => {
    expect(() => openDevice('gpu')).toThrow('expected cpu, cuda');
    const missing = libtorch().capabilities().cuda ? 'mps' : 'cuda';
    expect(() => openDevice(missing)).toThrow(`device ${missing} is missing`);
  });
});

test("Muon's step follows the gradient, and is about as long in every direction", () => {
  scope(() => {
    const [weight, momentum] = [0, 1].map(() => Tensor.from(zeros(16, 8, 3, 3)));
    // One direction of this gradient is far stronger than the rest.
    const gradient = Tensor.from(randomArray(16, 8, 3, 3));
    muonStep([[[weight], [gradient], [momentum]]], 1, 0, 'float32');
    const lengths = aten('linalg_svdvals', weight.reshape(16, 72))
      .div(0.2 * Math.sqrt(72))
      .toArray().data;
    expect(Math.min(...lengths)).toBeGreaterThan(0.6);
    expect(Math.max(...lengths)).toBeLessThan(1.3);
    expect(weight.mul(gradient).sum().item()).toBeLessThan(0);
  });
});

test("Muon's step is the same on another thread", () => {
  scope(() => {
    const gradient = Tensor.from(randomArray(16, 8, 3, 3));
    const [here, beside] = [undefined, () => {}].map((meanwhile) => {
      const [weight, momentum] = [0, 1].map(() => Tensor.from(zeros(16, 8, 3, 3)));
      muonStep([[[weight], [gradient], [momentum]]], 1, 0, 'float32', meanwhile);
      return weight.toArray().data;
    });
    expect(here.some((value) => value !== 0)).toBe(true);
    expect(beside).toEqual(here);
  });
});

test("in bfloat16 too, no direction of Muon's step runs away", () => {
  scope(() => {
    const count = 2000;
    const strengths = Float32Array.from({ length: 8 }, (_, i) => 0.5 ** i);
    const mixing = Tensor.from(randomArray(count, 8, 8))
      .sub(0.5)
      .mul(Tensor.from({ data: strengths, shape: [8] }));
    const mixed = aten('bmm', mixing, Tensor.from(randomArray(count, 8, 72)).sub(0.5)).reshape(count, 8, 8, 3, 3);
    const [weights, momenta] = [0, 1].map(() => Tensor.from(zeros(count, 8, 8, 3, 3)));
    muonStep([[weights, mixed, momenta].map((all) => atenAll('unbind.int', all))], 1, 0, 'bfloat16');
    const lengths = aten('linalg_svdvals', weights.reshape(count, 8, 72)).div(0.2 * Math.sqrt(72));
    expect(aten('max', lengths).item()).toBeLessThan(1.3);
  });
});

test.each([
  [2, 5, 8, 12],
  [3, 64, 64, 512],
])("Winograd's convolution and its gradients equal the plain one's, on %i × %i × %i × %i", (...shape) => {
  scope(() => {
    const inputs = [shape, [7, shape[1], 3, 3], [7]].map((size) => Tensor.from(randomArray(...size)).requireGrad());
    const [plain, quick] = [aten('conv2d', ...inputs, [1, 1], [1, 1]), winogradConv(...inputs)].map((y) =>
      [y, ...gradients(aten('square', y).mean(), inputs)].map((tensor) => tensor.toArray()),
    );
    for (const [i, { data, shape }] of plain.entries()) {
      expect(quick[i].shape).toEqual(shape);
      expect(relativeError(quick[i].data, data)).toBeLessThan(1e-4);
    }
  });
});

test("only large, plain 3 × 3 convolutions are left to Winograd's", () => {
  const layer = { inputs: 64, outputs: 64, kernel: [3, 3], stride: [1, 1], padding: [1, 1], dilation: [1, 1] };
  const x = { shape: [2, 64, 64, 128] };
  expect(suitsWinograd(x, layer)).toBe(true);
  for (const other of [{ stride: [2, 1] }, { dilation: [1, 2] }, { padding: [0, 1] }, { kernel: [3, 5] }])
    expect(suitsWinograd(x, { ...layer, ...other })).toBe(false);
  expect(suitsWinograd({ shape: [2, 64, 64, 130] }, layer)).toBe(false);
});

test('the published generator is the same with the short cuts for float32', async () => {
  const architecture = { ...published, depth: 1 };
  const [weights, input] = [livelyWeights(networkOf(architecture).parameters), randomArray(2, 3, 32, 128)];
  const [plain, quick] = await Promise.all(
    [false, true].map((winograd) =>
      torchRunner(networkOf(architecture).forward, TorchOps.upload(weights, 'cpu', { winograd }), 'cpu').run(input),
    ),
  );
  expect(largestDifference(quick.restored.data, plain.restored.data)).toBeLessThan(1e-3);
  expect(quick.restored.data).not.toEqual(plain.restored.data);
});
