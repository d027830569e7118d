import type { TorchOps } from '../../engine/torch/ops.ts';
import { aten, type Tensor } from '../../engine/torch/tensor.ts';
import { drawInk } from '../../nets/reading.ts';

export const SUM = 2;

export interface ReadingTarget {
  ink: Tensor;
  red: Tensor;
  /** Where the writing is lost with nothing near to go by; it is to stay blank. */
  unguessable: Tensor;
  real: Tensor;
}

/** A lost stroke or dot costs this much more than a speck of the same size. */
const INK_WEIGHT = 1.2;
const UNGUESSABLE_WEIGHT = 5;
const RED_WEIGHT = 0.5;

/** The copy that the reading look should give, with paper at 1, and the summed cross-entropy of its ink and colour. */
export function readingLoss(
  ops: TorchOps,
  logits: { ink: Tensor; red: Tensor },
  { ink, red, unguessable, real }: ReadingTarget,
): { ideal: Tensor; entropy: Tensor } {
  const visible = ink.sub(ink.mul(unguessable));
  const weight = real.mul(
    visible
      .mul(INK_WEIGHT - 1)
      .add(unguessable.mul(UNGUESSABLE_WEIGHT - 1))
      .add(1),
  );
  const ofInk = aten('binary_cross_entropy_with_logits', logits.ink, visible, weight, null, SUM);
  const ofColour = aten('binary_cross_entropy_with_logits', logits.red, red, visible, null, SUM);
  return { ideal: drawInk(ops, ink, red), entropy: ofInk.add(ofColour.mul(RED_WEIGHT)) };
}
