import { sum } from '../base/numbers.ts';
import { aten, Tensor } from '../engine/torch/tensor.ts';

const SUM = 2;

/** CTC's negative log likelihood for each letter. `scores` is lines × classes × 1 × frames. */
export function ctcLoss(scores: Tensor, labels: number[][], frames: number[], device: string): Tensor {
  const logProbabilities = aten('log_softmax.int', aten('squeeze.dim', scores, 2).permute(2, 0, 1), 2);
  const lengths = labels.map((line) => line.length);
  const targets = Tensor.integers(labels.flat(), undefined, device);
  return aten('ctc_loss.IntList', logProbabilities, targets, frames, lengths, 0, SUM, true).div(sum(lengths));
}
