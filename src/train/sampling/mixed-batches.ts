import { clamp, roundUp } from '../../base/numbers.ts';
import { Random } from '../../base/random.ts';
import type { Pack } from '../../corpus/pack.ts';
import type { PixelStore } from '../../corpus/store.ts';
import { LINE_HEIGHT } from '../../image/raster.ts';
import { throughJpegFile } from '../../image/resize.ts';
import { restorerNetwork } from '../../nets/architecture.ts';
import type { MixedSampling, RestorerRecipe } from '../recipe.ts';
import { linesOfLikeWidth, workingWidth } from './choosing.ts';
import { CleanSamples } from './clean-samples.ts';
import { knownWindow } from './known-ink.ts';
import { pairMaker } from './look-pairs.ts';
import { collate, type PairBatch, turnedPair } from './pairs.ts';
import { Sources } from './sources.ts';

/** Height and width. The taller windows teach the network pages, where a line has no border above and below. */
const WINDOW_SHAPES = [
  [64, 192],
  [64, 192],
  [64, 128],
  [128, 128],
] as const;

/**
 * The right angles by which a step's windows may be turned. A network that sees only level lines tells show-through by
 * the lean of its strokes, and so erases a pale gloss that runs up the margin.
 */
const TURNS = [0, 0, 0, 0, 1, 1, 3, 3, 2];

/** A longer line is drawn at this width, and if that would crush it, trains without its text. */
const MAX_LINE_WIDTH = 1152;

/** Returns a function from a step to its batches: one of whole lines if the data has any, and one of windows. */
export function mixedBatches(
  pack: Pack,
  store: PixelStore,
  recipe: RestorerRecipe,
  sampling: MixedSampling,
): (step: number) => Promise<PairBatch[]> {
  const sources = new Sources(pack, store);
  const samples = new CleanSamples(sources);
  const multiple = Math.max(32, restorerNetwork(recipe.architecture).multiple);
  const lineShares = { written: sources.written.share(0.6), typeset: sources.typeset.share(0.4) };

  const pairOf = pairMaker(sources, recipe, sampling);
  const reading = recipe.architecture.kind === 'reading';

  /** Damage lay on the leaf before it was photographed, so it must be no sharper than the rest. */
  async function rescanned(batch: PairBatch, random: Random): Promise<PairBatch> {
    if (!random.chance(sampling.rescanShare ?? 0)) return batch;
    const quality = random.integer(45, 92);
    const blur = reading && random.chance(0.6) ? random.uniform(0.5, 1.2) : undefined;
    for (const part of reading ? [batch.damaged] : [batch.damaged, batch.clean]) {
      const [count, height, width, channels] = part.shape;
      part.data = (
        await throughJpegFile({ width, height: count * height, channels, data: part.data }, quality, blur)
      ).data.slice();
    }
    return batch;
  }

  function windows(step: number): PairBatch {
    const [height, width] = WINDOW_SHAPES[step % WINDOW_SHAPES.length];
    // Cutting a window costs more than damaging it, so each is damaged in two ways.
    const pairs = Array.from(
      { length: Math.ceil((sampling.windows * LINE_HEIGHT * 256) / (2 * width * height)) },
      (_, i) => {
        const random = new Random(recipe.seed, 'window', step, i);
        const window = reading ? knownWindow(samples, width, height, random) : samples.window(width, height, random);
        return [0, 1].map((variant) => pairOf(window, new Random(recipe.seed, 'window', step, i, variant), false));
      },
    );
    const turns = new Random(recipe.seed, 'turns', step).pick(TURNS);
    const shown = pairs.flat().map((pair) => (turns ? turnedPair(pair, turns) : pair));
    return collate(shown, shown[0].clean.width);
  }

  function wholeLines(step: number): PairBatch {
    const lines = linesOfLikeWidth(recipe.seed, step, sampling.lines, (random) =>
      sources[random.weighted(lineShares)].draw(random),
    );
    // One width for all, so that none needs padding; the lines are of like width, so none is stretched far.
    const usual = Math.sqrt(workingWidth(lines[0]) * workingWidth(lines[lines.length - 1]));
    const width = roundUp(clamp(0.92 * usual, 1, MAX_LINE_WIDTH), multiple);
    const pairs = lines.map((line, i) => {
      const random = new Random(recipe.seed, 'line', step, i);
      return {
        ...pairOf(samples.line(line, width, random), random, true),
        text: recipe.loss.critic && workingWidth(line) < 1.6 * width ? line.text : '',
      };
    });
    return collate(pairs, width);
  }

  const makers = lineShares.written + lineShares.typeset > 0 ? [wholeLines, windows] : [windows];
  return (step) =>
    Promise.all(makers.map((make, i) => rescanned(make(step), new Random(recipe.seed, 'rescan', step, i))));
}
