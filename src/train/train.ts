import { mkdir, rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { TarmimError } from '../base/errors.ts';
import { openDataset, type Scan } from '../corpus/dataset.ts';
import { refuseLeakage } from '../corpus/leakage.ts';
import { type Pack, packTrainingData } from '../corpus/pack.ts';
import { loadProfile } from '../damage/profile-file.ts';
import { libtorch } from '../engine/torch/binding.ts';
import { type Device, openDevice } from '../engine/torch/device.ts';
import { Group } from '../engine/torch/group.ts';
import { type World, worldFrom } from '../engine/torch/world.ts';
import { digestOf, type Model } from '../nets/model-file.ts';
import { RESNET_50 } from '../nets/resnet.ts';
import { loadReader } from '../readers/open-reader.ts';
import { openModel } from '../restore/open-model.ts';
import { type Critic, loadCritic } from './critic.ts';
import { runLoop, type TrainProgress } from './loop.ts';
import { Perceptual } from './perceptual.ts';
import { loadRecipe, type Planned, parseRecipe, type Recipe, stripsOf } from './recipe.ts';
import { type History, RunFolder, type RunInputs, type RunRecord } from './run-folder.ts';
import { batchesFrom } from './sampling/batches.ts';
import { workingWidth } from './sampling/choosing.ts';
import { stepsPerEpoch } from './sampling/strip-batches.ts';
import { expectSameArchitecture, startingModel } from './starting-model.ts';
import type { Task } from './task.ts';
import { readTask } from './tasks/read.ts';
import { restoreTask } from './tasks/restore.ts';
import { type Judges, reasonToSkip } from './tasks/restore-loss.ts';
import { describeSplits, renderingFor, validationLines } from './training-data.ts';

export interface TrainOptions extends RunInputs {
  /** A shipped recipe's name or a JSON file; `compact` by default. */
  recipe?: string;
  /** A damage profile's name, or a file that `calibrate` wrote, in place of the recipe's. */
  profile?: string;
  steps?: number;
  seed?: number;
  /** Goes on with the run in the folder. Options that are left out are taken from it. */
  resume?: boolean;
  device?: string;
  /** libtorch's threads; all cores by default. */
  threads?: number;
  /** Threads that make batches. The result does not depend on how many. */
  workers?: number;
  onProgress?: (progress: TrainProgress) => void;
  onNotice?: (notice: string) => void;
}

export interface TrainResult {
  /** The best model's file. */
  model: string;
  history: History;
}

async function chooseRecipe(options: TrainOptions, earlier?: RunRecord): Promise<Recipe> {
  const base = earlier && !options.recipe ? earlier.recipe : await loadRecipe(options.recipe ?? 'compact');
  if (options.profile && base.task === 'read') throw new TarmimError('profile: a reader trains without damage');
  const damage = options.profile &&
    base.task === 'restore' && { damage: { ...base.damage, profile: await loadProfile(options.profile) } };
  const recipe = parseRecipe({
    ...base,
    ...damage,
    steps: options.steps ?? base.steps,
    seed: options.seed ?? base.seed,
  });
  if (options.critic && !(recipe.task === 'restore' && recipe.loss.critic)) {
    throw new TarmimError('critic: this recipe trains without one; compact and recaware use a critic');
  }
  const before = JSON.parse(JSON.stringify(earlier?.recipe ?? recipe));
  const after = JSON.parse(JSON.stringify(recipe));
  const changed = Object.keys({ ...before, ...after }).filter((key) => !isDeepStrictEqual(before[key], after[key]));
  if (changed.length > 0) throw new TarmimError(`cannot resume: the recipe has changed (${changed.join(', ')})`);
  return recipe;
}

function plan(recipe: Recipe, pack: Pack, processes: number): Planned {
  const strips = stripsOf(recipe);
  if (!pack.lines.some((line) => !line.damaged) && pack.pages.length === 0) {
    throw new TarmimError('the data has no sound line in the train split to learn from');
  }
  return {
    ...recipe,
    steps: recipe.steps ?? (strips ? Math.ceil((strips.epochs * stepsPerEpoch(pack, strips)) / processes) : 0),
  };
}

function hasTwoBatches(recipe: Recipe, pack: Pack): boolean {
  return recipe.task === 'restore' && recipe.sampling.kind === 'mixed' && pack.lines.some((line) => !line.damaged);
}

function countSkipped(critic: Critic, pack: Pack): string {
  const lines = pack.lines.filter((line) => !line.damaged);
  const reasons = lines.map((line) => reasonToSkip(critic, line.text, workingWidth(line)));
  const counts = ['no text', 'text too long', 'dotless letters'].map(
    (reason) => `${reasons.filter((r) => r === reason).length} with ${reason}`,
  );
  return `Of ${lines.length} lines, these train on pixels alone: ${counts.join(', ')}.`;
}

async function loadJudges(recipe: Recipe, inputs: RunInputs, device: Device): Promise<Judges> {
  if (recipe.task !== 'restore') return {};
  const { critic, perceptual } = recipe.loss;
  return {
    critic: critic && (await loadCritic(inputs.critic ?? critic.model, device)),
    perceptual: perceptual && (await Perceptual.load(perceptual.model, RESNET_50.slice(0, perceptual.stages), device)),
  };
}

function refuseHeldOut(
  scans: Scan[],
  models: Record<string, Pick<Partial<Model>, 'card'> | undefined>,
  notify: (notice: string) => void,
): void {
  const heldOut = scans.filter((scan) => scan.split !== 'train').map((scan) => scan.manuscript);
  for (const [role, model] of Object.entries(models)) {
    const note = model && refuseLeakage(role, model.card, heldOut, 'which this data holds out for val or test');
    if (note) notify(`Note: ${note}.`);
  }
}

/**
 * Trains a restorer or a reader on the data folders, into the run folder `out`.
 * Processes that torchrun or srun started train one model together.
 */
export async function train(data: readonly string[], out: string, options: TrainOptions = {}): Promise<TrainResult> {
  return trainIn(worldFrom(process.env), data, out, options);
}

export async function trainIn(
  world: World | undefined,
  data: readonly string[],
  out: string,
  options: TrainOptions,
): Promise<TrainResult> {
  const { rank = 0, size = 1, localSize = 1 } = world ?? {};
  const cores = Math.max(1, Math.floor(availableParallelism() / localSize));
  const { threads = cores } = options;
  const notify = (rank === 0 && options.onNotice) || (() => {});
  const run = new RunFolder(out);
  const earlier = await run.open(options.resume ?? false);
  const recipe = await chooseRecipe(options, earlier);
  const { init, critic, sentences, fonts } = options;
  const given = Object.entries({ init, critic, sentences, fonts }).filter(([, value]) => value !== undefined);
  const inputs: RunInputs = { ...earlier?.inputs, ...Object.fromEntries(given) };

  const scans = await openDataset(data, recipe.seed, resolve(out));
  const parent = inputs.init ? await openModel(inputs.init, notify) : undefined;
  if (parent) expectSameArchitecture(parent, recipe);
  const device = openDevice(options.device, world?.localRank);
  libtorch().setThreads(threads);
  const judges = await loadJudges(recipe, inputs, device);
  const pixels = run.path('pixels') + (rank || '');
  // Each has looked at the run folder by now, so the first may write to it.
  const group = world && new Group(world, device.name);
  try {
    refuseHeldOut(scans, { 'the critic': judges.critic, 'the starting model': parent }, notify);
    notify(describeSplits(scans));
    const rendering = await renderingFor(recipe, scans, inputs);
    notify(`Reading ${scans.length} images and rendering ${rendering.count} lines`);
    await mkdir(out, { recursive: true });
    const pack = await packTrainingData(scans, rendering, pixels, stripsOf(recipe) !== undefined);
    const planned = plan(recipe, pack, size);
    const fingerprints = {
      data: pack.fingerprint,
      'starting model': parent && digestOf(parent.weights),
      critic: judges.critic?.digest,
    };
    const changed = Object.entries(fingerprints).find(([key, value]) => earlier && earlier.fingerprints[key] !== value);
    if (changed) throw new TarmimError(`cannot resume: the ${changed[0]} has changed since the run began`);
    group?.agree('their recipe, data, starting model or critic', [recipe, fingerprints]);
    if (judges.critic) notify(countSkipped(judges.critic, pack));

    const lines = await validationLines(scans, recipe.seed, notify);
    const task: Task<never> =
      planned.task === 'read'
        ? readTask(planned, lines, device.name)
        : restoreTask(
            planned,
            lines,
            judges,
            planned.select === 'cer' ? await loadReader('reader', { threads }) : undefined,
            device.name,
          );
    notify(
      `Training on libtorch ${libtorch().version} (${device.name}, ${device.bfloat16 ? 'bfloat16' : 'float32'})${world ? ` in ${size} processes` : ''}`,
    );
    if (rank === 0) await run.saveRecord({ recipe, inputs, fingerprints });
    const workers = options.workers ?? (device.name === 'cpu' ? Math.ceil(threads / 4) : Math.max(1, cores - 2));
    // Small convolutions divide badly among threads, so a step's lines and its windows take half of them each.
    const overlap = device.name === 'cpu' && threads % 2 === 0 && hasTwoBatches(recipe, pack);
    if (overlap) libtorch().setThreads(threads / 2);
    const history = await runLoop({
      recipe: planned,
      task,
      start: startingModel(planned, pack.manuscripts, parent, judges.critic),
      rate: parent ? recipe.optimizer.fineTuneRate : recipe.optimizer.learningRate,
      batchesFrom: (step) => batchesFrom<never>(step, pack, planned, workers, { rank, size }),
      device,
      run,
      group,
      overlap,
      onProgress: options.onProgress,
    });
    return { model: run.path('best'), history };
  } finally {
    judges.critic?.free();
    judges.perceptual?.free();
    group?.leave();
    await rm(pixels, { force: true });
  }
}
