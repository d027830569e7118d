import type { Random } from '../../base/random.ts';
import type { TorchOps } from '../../engine/torch/ops.ts';
import { aten, Tensor } from '../../engine/torch/tensor.ts';
import type { RestorerNetwork } from '../../nets/architecture.ts';
import { hasDotlessLetters, normalizeText } from '../../text/arabic.ts';
import type { Critic } from '../critic.ts';
import type { Perceptual } from '../perceptual.ts';
import type { RestorerRecipe } from '../recipe.ts';
import type { PairBatch } from '../sampling/pairs.ts';
import { readingLoss, SUM } from './reading-loss.ts';

/** A place that must stay blank is at least this share of its paper's colour. */
const BLANK = 0.95;
/** A mean squared error of 39 dB. Below it the logarithm levels off. */
const UNSEEN_ERROR = 1.25e-4;

/** The frozen networks that judge a restorer. */
export interface Judges {
  critic?: Critic;
  perceptual?: Perceptual;
}

/** Why a line trains on pixels alone, if it does. */
export function reasonToSkip(
  critic: Critic,
  text: string,
  width: number,
): 'no text' | 'dotless letters' | 'text too long' | undefined {
  if (!normalizeText(text)) return 'no text';
  // The critic would be asked for dots that the scribe never wrote.
  if (hasDotlessLetters(text)) return 'dotless letters';
  return critic.fits(text, width) ? undefined : 'text too long';
}

export interface LossContext extends Judges {
  network: RestorerNetwork;
  weights: RestorerRecipe['loss'];
  device: string;
}

function planesOf(bytes: PairBatch['clean'], device: string): Tensor {
  return Tensor.from(bytes, device).permute(0, 3, 1, 2).contiguous().div(255);
}

/** The damaged images, their paper's colour, and what the network is given. */
export function inputOf(batch: PairBatch, device: string): Record<'damaged' | 'unit' | 'input', Tensor> {
  const [damaged, unit] = [planesOf(batch.damaged, device), Tensor.from(batch.units, device)];
  return { damaged, unit, input: damaged.div(unit).sub(1).mul(Tensor.from(batch.stretches, device)).add(1) };
}

/** Each batch's part of a step's loss. Pixel terms are means over the real pixels of all; padding counts for nothing. */
export function* restorerLosses(
  context: LossContext,
  ops: TorchOps,
  batches: PairBatch[],
  random: Random,
): Generator<Tensor> {
  const { network, weights, critic, perceptual, device } = context;
  const planes = (bytes: PairBatch['clean']): Tensor => planesOf(bytes, device);
  const pixels = batches.reduce(
    (count, { lines, clean }) => count + clean.shape[1] * lines.reduce((total, line) => total + line.width, 0),
    0,
  );

  for (const batch of batches) {
    const { masks, lines, strokes } = batch;
    const terms: Tensor[] = [];
    const [real, barren, unguessable] = [masks.real, masks.barren, masks.unguessable].map(planes);
    const { damaged, unit, input } = inputOf(batch, device);
    const { restored: relative, ink, red, ...logits } = network.forward(ops, input);
    const reading =
      ink &&
      red &&
      strokes &&
      readingLoss(ops, { ink, red }, { ink: planes(strokes.ink), red: planes(strokes.red), unguessable, real });
    if (reading) terms.push(reading.entropy.mul((weights.ink ?? 0) / pixels));
    const [restored, clean] = reading ? [relative, reading.ideal] : [relative.mul(unit), planes(batch.clean)];
    // The published generator has no paper colour to leave a place blank with.
    const target = logits.lost ? aten('maximum', clean, barren.mul(reading ? 1 : unit.mul(BLANK))) : clean;
    const error = restored.sub(target).mul(real);
    const addPixelTerm = (weight: number, errors: () => Tensor): void => {
      if (weight)
        terms.push(
          errors()
            .sum()
            .mul(weight / (3 * pixels)),
        );
    };
    const sound = real.sub(planes(masks.altered));
    addPixelTerm(1, () => error.abs().mul(sound.mul(weights.sound).add(weights.pixels)));
    addPixelTerm(weights.squared, () => aten('square', error));
    addPixelTerm(weights.logSquared ?? 0, () => {
      const counts = real.sum([1, 2, 3]).mul(3);
      return aten('log1p', aten('square', error).sum([1, 2, 3]).div(counts.mul(UNSEEN_ERROR))).mul(counts);
    });
    addPixelTerm(weights.invented, () => {
      const darkening = aten('relu', aten('minimum', damaged, target).sub(restored));
      const stained = aten('lt.Tensor', damaged, target);
      return darkening.mul(aten('maximum', sound, stained).add(unguessable).add(barren));
    });

    for (const mask of ['altered', 'lost'] as const) {
      if (!logits[mask] || !weights[mask]) continue;
      const entropy = aten('binary_cross_entropy_with_logits', logits[mask], planes(masks[mask]), real, null, SUM);
      terms.push(entropy.mul(weights[mask] / pixels));
    }
    if (perceptual && weights.perceptual) {
      terms.push(perceptual.loss(restored.mul(real), clean).mul(weights.perceptual.weight / batches.length));
    }

    const readable = lines.flatMap(({ text, width }, i) => (critic && !reasonToSkip(critic, text, width) ? [i] : []));
    if (critic && weights.critic && readable.length > 0) {
      const { guard, weight } = weights.critic;
      // Where nothing is left of a letter the critic is shown the truth, so a guess there earns nothing.
      const shown = guard ? aten('lerp.Tensor', restored, clean, unguessable) : restored;
      const rows = Tensor.integers(readable, undefined, device);
      const [chosen, page] = [shown, planes(masks.page)].map((all) => aten('index_select', all, 0, rows));
      const input = { images: chosen, page, lines: readable.map((i) => lines[i]), jitter: guard ? random : undefined };
      terms.push(critic.loss(input).mul((weight * readable.length) / lines.length));
    }
    yield terms.reduce((total, term) => total.add(term));
  }
}
