import { clamp, roundUp } from '../../base/numbers.js';
import { Random } from '../../base/random.js';
import type { Pack } from '../../corpus/pack.js';
import type { PixelStore } from '../../corpus/store.js';
import { applyDamage } from '../../damage/damage.js';
import { PROFILES } from '../../damage/profiles.js';
import { paperUnit } from '../../image/levels.js';
import { LINE_HEIGHT, scaled } from '../../image/raster.js';
import { restorerNetwork } from '../../nets/architecture.js';
import type { MixedSampling, RestorerRecipe } from '../recipe.js';
import { linesOfLikeWidth, workingWidth } from './choosing.js';
import { type CleanSample, CleanSamples } from './clean-samples.js';
import { collate, type Pair, type PairBatch } from './pairs.js';

/** Height and width. The taller windows teach the network pages, where a line has no border above and below. */
const WINDOW_SHAPES = [
  [64, 192],
  [64, 192],
  [64, 128],
  [128, 128],
] as const;

/** A longer line is drawn at this width, and if that would crush it, trains without its text. */
const MAX_LINE_WIDTH = 1152;

/** Returns a function from a step to its batches: one of windows, and one of whole lines if the data has any. */
export function mixedBatches(
  pack: Pack,
  store: PixelStore,
  recipe: RestorerRecipe,
  sampling: MixedSampling,
): (step: number) => PairBatch[] {
  const samples = new CleanSamples(pack, store);
  const multiple = Math.max(32, restorerNetwork(recipe.architecture).multiple);
  const lineShares = { written: samples.written.share(0.6), typeset: samples.typeset.share(0.4) };

  function damaged({ image, lineHeight }: CleanSample, random: Random, whole = false): Pair {
    const severity = random.chance(sampling.undamagedShare) ? 0 : 1;
    const settings = {
      profile: PROFILES[recipe.damage.profile],
      kinds: recipe.damage.kinds,
      severity,
      lineHeight,
      verso: () => samples.verso(random),
    };
    const result = applyDamage(image, settings, random);
    if (recipe.architecture.kind !== 'compact') return { clean: image, damaged: result };
    // A window stands for part of something larger, whose paper would be known, if not exactly, even if a stain filled the window.
    const error = whole ? 1 : 1 + 0.1 * random.uniform(-1, 1) * random.next() ** 2;
    return {
      clean: image,
      damaged: result,
      unit: scaled(paperUnit(whole && random.chance(0.5) ? result.image : image), error),
    };
  }

  function windows(step: number): PairBatch {
    const [height, width] = WINDOW_SHAPES[step % WINDOW_SHAPES.length];
    // Cutting a window costs more than damaging it, so each is damaged in two ways.
    const pairs = Array.from(
      { length: Math.ceil((sampling.windows * LINE_HEIGHT * 256) / (2 * width * height)) },
      (_, i) => {
        const window = samples.window(width, height, new Random(recipe.seed, 'window', step, i));
        return [0, 1].map((variant) => damaged(window, new Random(recipe.seed, 'window', step, i, variant)));
      },
    );
    return collate(pairs.flat(), width);
  }

  function wholeLines(step: number): PairBatch {
    const lines = linesOfLikeWidth(recipe.seed, step, sampling.lines, (random) =>
      samples[random.weighted(lineShares)].draw(random),
    );
    // One width for all, so that none needs padding; the lines are of like width, so none is stretched far.
    const usual = Math.sqrt(workingWidth(lines[0]) * workingWidth(lines[lines.length - 1]));
    const width = roundUp(clamp(0.92 * usual, 1, MAX_LINE_WIDTH), multiple);
    const pairs = lines.map((line, i) => {
      const random = new Random(recipe.seed, 'line', step, i);
      return {
        ...damaged(samples.line(line, width, random), random, true),
        text: recipe.loss.critic && workingWidth(line) < 1.6 * width ? line.text : '',
      };
    });
    return collate(pairs, width);
  }

  return (step) => (lineShares.written + lineShares.typeset > 0 ? [windows(step), wholeLines(step)] : [windows(step)]);
}
