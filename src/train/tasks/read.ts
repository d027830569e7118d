import { TarmimError } from '../../base/errors.ts';
import type { Strip } from '../../corpus/lines.ts';
import { torchRunner } from '../../engine/torch/ops.ts';
import { Tensor } from '../../engine/torch/tensor.ts';
import { readerNetwork } from '../../nets/architecture.ts';
import { readWithCtc } from '../../readers/ctc.ts';
import { normalizeText } from '../../text/arabic.ts';
import { characterErrors, errorRate } from '../../text/edits.ts';
import { ctcLoss } from '../ctc-loss.ts';
import type { ReaderRecipe } from '../recipe.ts';
import type { ReaderBatch } from '../sampling/reader-batches.ts';
import type { Task } from '../task.ts';

const EARLY_WEIGHT = 0.2;

export function readTask(recipe: ReaderRecipe, validation: Strip[], device: string): Task<ReaderBatch> {
  const { forward } = readerNetwork(recipe.architecture);
  const lines = validation.filter((line) => normalizeText(line.text));
  if (lines.length === 0)
    throw new TarmimError('a reader needs transcribed lines to be validated on, and the data has none');
  return {
    losses(ops, { ink, labels, frames }) {
      const { scores, early } = forward(ops, Tensor.from(ink, device));
      return [ctcLoss(scores, labels, frames, device).add(ctcLoss(early, labels, frames, device).mul(EARLY_WEIGHT))];
    },
    async validate(ops) {
      const images = lines.map((line) => line.image);
      const texts = await readWithCtc(torchRunner(forward, ops, device), recipe.architecture.alphabet, images);
      const cer = errorRate(lines.map((line, i) => characterErrors(normalizeText(line.text), texts[i])));
      return { score: cer, figures: { cer } };
    },
  };
}
