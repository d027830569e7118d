// Measures what a shipped restorer's values span, for running it in 8 bits. `eval` must then show that it is as good.
// Usage: node scripts/measure-ranges.ts compact models/compact-int8.json DATA...
import { rm, writeFile } from 'node:fs/promises';
import { quantile } from '../src/base/numbers.ts';
import { openDataset } from '../src/corpus/dataset.ts';
import { packTrainingData } from '../src/corpus/pack.ts';
import { PixelStore } from '../src/corpus/store.ts';
import { type Ranges, sumAfter } from '../src/engine/onnx/int8.ts';
import type { Conv } from '../src/engine/ops.ts';
import { TorchOps, uploadWeights } from '../src/engine/torch/ops.ts';
import { scope, type Tensor } from '../src/engine/torch/tensor.ts';
import { restorerNetwork } from '../src/nets/architecture.ts';
import { loadModel } from '../src/nets/model-file.ts';
import { type MixedSampling, parseRecipe, type RestorerRecipe } from '../src/train/recipe.ts';
import { mixedBatches } from '../src/train/sampling/mixed-batches.ts';
import { inputOf } from '../src/train/tasks/restore-loss.ts';

const STEPS = 100;
/** A range holds all that this share of the batches reach; to clip the rest costs less than coarser steps would. */
const HELD = 0.9;

const extremes = new Map<string, number[][]>();

class RecordingOps extends TorchOps {
  private lastConvolution = '';

  private record(name: string, value: Tensor): Tensor {
    let [low, high] = [0, 0];
    for (const own of value.toArray().data) {
      if (own < low) low = own;
      if (own > high) high = own;
    }
    extremes.getOrInsert(name, []).push([low, high]);
    return value;
  }

  override conv(x: Tensor, layer: Conv): Tensor {
    // The head's outputs are grey levels, and stay in float32.
    this.lastConvolution = layer.name === 'head' ? '' : layer.name;
    return this.lastConvolution ? this.record(layer.name, super.conv(x, layer)) : super.conv(x, layer);
  }

  override add(a: Tensor, b: Tensor): Tensor {
    return this.lastConvolution ? this.record(sumAfter(this.lastConvolution), a.add(b)) : a.add(b);
  }
}

const [name, out, ...data] = process.argv.slice(2);
const { card, weights } = await loadModel(name);
const recipe = parseRecipe(card.recipe) as RestorerRecipe;
const nothing = { count: 0, sentences: [], fonts: [], seed: 0 };
const pack = await packTrainingData(await openDataset(data, recipe.seed), nothing, `${out}.pixels`);
const sampling = { ...recipe.sampling, windows: 2, lines: 1 } as MixedSampling;
const batchesAt = mixedBatches(pack, new PixelStore(pack.path, 'r'), recipe, sampling);
const ops = new RecordingOps(uploadWeights(weights, 'cpu'));
const { forward } = restorerNetwork(recipe.architecture);
for (let step = 0; step < STEPS; step++)
  for (const batch of await batchesAt(step)) scope(() => forward(ops, inputOf(batch, 'cpu').input));
await rm(pack.path);

const ranges: Ranges = {};
for (const [key, seen] of extremes) {
  const [low, high] = [0, 1].map((side) =>
    Number(
      quantile(
        seen.map((pair) => Math.abs(pair[side])),
        HELD,
      ).toPrecision(4),
    ),
  );
  ranges[key] = [-low, high];
}
await writeFile(out, `${JSON.stringify(ranges, null, 2)}\n`);
