import { TarmimError } from '../base/errors.ts';
import { mean } from '../base/numbers.ts';
import { Random } from '../base/random.ts';
import { named } from '../engine/ops.ts';
import { libtorch } from '../engine/torch/binding.ts';
import type { Device } from '../engine/torch/device.ts';
import type { Group } from '../engine/torch/group.ts';
import { downloadWeights, TorchOps, uploadWeights } from '../engine/torch/ops.ts';
import { scope } from '../engine/torch/tensor.ts';
import { networkOf } from '../nets/architecture.ts';
import { type Model, saveModel } from '../nets/model-file.ts';
import { WeightAverage } from './average.ts';
import { Optimizer, rateShare } from './optimizer.ts';
import type { Planned } from './recipe.ts';
import type { History, RunFolder } from './run-folder.ts';
import type { Task } from './task.ts';

const CHECKPOINT_EVERY_MS = 60_000;

export interface TrainProgress {
  step: number;
  steps: number;
  /** The mean over recent steps. */
  loss: number;
  secondsLeft: number;
  /** The share of the time spent waiting for data. */
  waiting: number;
  /** Present on the steps that were validated. */
  validation?: Record<string, number>;
}

export interface Loop<Batch> {
  recipe: Planned;
  task: Task<Batch>;
  start: Model;
  rate: number;
  batchesFrom: (step: number) => AsyncIterable<Batch>;
  device: Device;
  run: RunFolder;
  /** With a group, step `s` takes its batches `s × size` onwards, one a process, and only the first process writes. */
  group?: Group;
  /** Gives a second thread the backward pass of a step's first loss, and half of the optimizer's work. */
  overlap: boolean;
  onProgress?: (progress: TrainProgress) => void;
}

/** Trains to the recipe's last step, from the folder's checkpoint if it has one. */
export async function runLoop<Batch>({
  recipe,
  task,
  start,
  rate,
  batchesFrom,
  device,
  run,
  group,
  overlap,
  onProgress,
}: Loop<Batch>): Promise<History> {
  const saved = await run.loadCheckpoint();
  const history = saved?.history ?? { losses: [], validations: [], seconds: 0, waitingSeconds: 0 };
  const { parameters } = networkOf(recipe.architecture);
  const weights = new Map(parameters.map(({ name }) => [name, named(saved?.tensors ?? start.weights, name)]));
  const tensors = uploadWeights(weights, device.name);
  const optimizer = new Optimizer(parameters, tensors, recipe.optimizer, device, saved?.tensors);
  const training = new TorchOps(tensors, { training: true, bfloat16: device.bfloat16, winograd: device.winograd });
  const span = recipe.optimizer.average;
  const average = span ? new WeightAverage(tensors, span, device.name, saved?.tensors ?? weights) : undefined;
  const kept = average?.tensors ?? tensors;

  const first = history.losses.length;
  group?.agree('the checkpoint that they found: all must see one run folder', first);
  const { rank = 0, size = 1 } = group?.world ?? {};
  const began = performance.now();
  let [lastSave, lastStep] = [began, began];
  try {
    for await (const batch of batchesFrom(first)) {
      const received = performance.now();
      const step = history.losses.length + 1;
      const draw = (step - 1) * size + rank + 1;
      // Dropout draws from the seed and the step alone, so a resumed run draws the same.
      libtorch().seed(new Random(recipe.seed, 'dropout', draw).integer(0, 2 ** 31));
      const loss = scope(() => {
        const [total, ...gradients] = optimizer.gradientsOf(task.losses(training, batch, draw), group, overlap);
        const stepRate = rate * rateShare(step, recipe.steps, recipe.optimizer);
        return Number.isFinite(total.item()) && optimizer.step(gradients, step, stepRate, overlap)
          ? total.item()
          : Number.NaN;
      });
      if (Number.isNaN(loss)) throw diverged(step, run);
      average?.update(step);
      history.losses.push(loss);
      history.waitingSeconds += (received - lastStep) / 1000;
      history.seconds += (performance.now() - lastStep) / 1000;

      lastStep = performance.now();
      if (rank > 0) continue;

      const validating = step % recipe.validateEvery === 0 || step === recipe.steps;
      const validation = validating ? await task.validate(new TorchOps(kept)) : undefined;
      if (validation || performance.now() - lastSave > CHECKPOINT_EVERY_MS) {
        const model = { card: { ...start.card, steps: start.card.steps + step }, weights: downloadWeights(kept) };
        const finite = [...model.weights.values()].every(({ data }) => data.every(Number.isFinite));
        if (!finite || Number.isNaN(validation?.score)) throw diverged(step, run);
        if (validation) {
          const { score, figures, picture } = validation;
          if (history.validations.every((earlier) => score <= earlier.score)) await saveModel(run.path('best'), model);
          if (picture) await run.saveSamples(picture);
          history.validations.push({ step, score, figures });
        }
        if (step === recipe.steps) await saveModel(run.path('last'), model);
        const state = downloadWeights(new Map([...optimizer.state, ...(average?.state ?? [])]));
        await run.saveCheckpoint({ ...model, weights: training.download() }, state, history, recipe.steps);
        lastSave = performance.now();
      }
      lastStep = performance.now();
      onProgress?.({
        step,
        steps: recipe.steps,
        loss: mean(history.losses.slice(-100)),
        secondsLeft: (((lastStep - began) / 1000) * (recipe.steps - step)) / (step - first),
        waiting: history.waitingSeconds / history.seconds,
        validation: validation?.figures,
      });
    }
    // None may leave, and take the meeting place with it, while another still has work.
    group?.agree('their last step', history.losses.length);
    return history;
  } finally {
    optimizer.free();
    average?.free();
    training.free();
  }
}

function diverged(step: number, run: RunFolder): TarmimError {
  return new TarmimError(
    `the loss is not finite at step ${step}, so training stopped. Any checkpoint in ${run.folder} is the last good one. ` +
      'Try a lower learning rate.',
  );
}
