// Takes steps of `recaware` with the full-size networks on one fixed batch, and watches the critic.
// Usage: node bench/recaware.ts [HATFORMER] [STEPS]
import { Random } from '../src/base/random.ts';
import { openDataset } from '../src/corpus/dataset.ts';
import { loadStrips } from '../src/corpus/lines.ts';
import { benchmarkVariants } from '../src/damage/variants.ts';
import { openDevice } from '../src/engine/torch/device.ts';
import { TorchOps } from '../src/engine/torch/ops.ts';
import { scope } from '../src/engine/torch/tensor.ts';
import { STRIP_WIDTH } from '../src/image/pillow-resize.ts';
import { restorerNetwork } from '../src/nets/architecture.ts';
import { initialWeights } from '../src/nets/layers.ts';
import { digestOf } from '../src/nets/model-file.ts';
import { RESNET_50 } from '../src/nets/resnet.ts';
import { HatFormer } from '../src/readers/hatformer/hatformer.ts';
import type { Critic } from '../src/train/critic.ts';
import { hatformerCritic } from '../src/train/hatformer-critic.ts';
import { Optimizer } from '../src/train/optimizer.ts';
import { Perceptual } from '../src/train/perceptual.ts';
import { loadRecipe } from '../src/train/recipe.ts';
import { collate } from '../src/train/sampling/pairs.ts';
import { reasonToSkip, restorerLosses } from '../src/train/tasks/restore-loss.ts';
import { corpusPath, secondsFor } from './support.ts';

const [name = 'Archatext/hatformer-arams28k', steps = '12'] = process.argv.slice(2);
const recipe = await loadRecipe('recaware');
if (recipe.task !== 'restore' || !recipe.loss.perceptual) throw new Error('recaware has changed');
const device = openDevice();

const hatformer = await HatFormer.load(name, device);
const frozen = hatformerCritic(hatformer);
let criticLoss = Number.NaN;
const critic: Critic = {
  ...frozen,
  loss(input) {
    const loss = frozen.loss(input);
    criticLoss = loss.item();
    return loss;
  },
};
const perceptual = await Perceptual.load(
  recipe.loss.perceptual.model,
  RESNET_50.slice(0, recipe.loss.perceptual.stages),
  device,
);

const strips = await loadStrips(await openDataset([corpusPath('manuscripts', 'milal_book1')], 0));
const lines = strips
  .filter(({ text, image }) => text.length > 20 && !reasonToSkip(critic, text, image.width))
  .slice(0, 2);
const batch = collate(
  [...benchmarkVariants(lines, 1, 0)].map((damaged) => ({
    clean: damaged.line.image,
    damaged,
    text: damaged.line.text,
  })),
  STRIP_WIDTH,
);

const network = restorerNetwork(recipe.architecture);
const ops = TorchOps.upload(initialWeights(network.parameters, recipe.seed), 'cpu', {
  training: true,
  bfloat16: device.bfloat16,
});
const optimizer = new Optimizer(network.parameters, ops.tensors, recipe.optimizer, device);
for (let step = 1; step <= Number(steps); step++) {
  let total = 0;
  const seconds = await secondsFor(() =>
    scope(() => {
      const [loss] = restorerLosses(
        { network, weights: recipe.loss, critic, perceptual, device: 'cpu' },
        ops,
        [batch],
        new Random(step),
      );
      total = loss.item();
      optimizer.step(optimizer.gradientsOf([loss]).slice(1), step, recipe.optimizer.learningRate);
    }),
  );
  console.log(
    `step ${step}: loss ${total.toFixed(4)}, the critic's ${criticLoss.toFixed(3)}, ${seconds.toFixed(1)} s for ${lines.length} lines`,
  );
}
console.log(`the critic's weights: ${hatformer.digest} before, ${digestOf(hatformer.ops.download())} after`);
