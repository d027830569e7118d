import { aten, type Dtype, scope, type Tensor } from '../engine/torch/tensor.js';

const MOMENTUM = 0.93;

/** Keller Jordan's quintic Newton–Schulz iteration, which takes every singular value close to 1. */
const [A, B, C] = [3.4445, -4.775, 2.0315];
const ITERATIONS = 5;

/** The root mean square of a typical AdamW update, so that one learning rate serves both. */
const ADAM_RMS = 0.2;

/**
 * Muon's step for one convolution, in place: Nesterov momentum, made orthogonal. AdamW moves all of a wide filter's
 * weights the same way at once, which kills the ReLUs of a network that has no norm; this moves every direction alike.
 */
export function muonStep(
  weight: Tensor,
  gradient: Tensor,
  momentum: Tensor,
  rate: number,
  weightDecay: number,
  dtype: Dtype,
): void {
  scope(() => {
    aten('lerp_.Scalar', momentum, gradient, 1 - MOMENTUM);
    const update = aten('lerp.Scalar', gradient, momentum, MOMENTUM).reshape(weight.shape[0], -1);
    let x = update.div(aten('linalg_vector_norm', update).add(1e-12)).to(dtype);
    for (let i = 0; i < ITERATIONS; i++) {
      const gram = aten('mm', x, x.permute(1, 0));
      x = aten('addmm', x, aten('addmm', gram, gram, gram, B, C), x, A);
    }
    aten('mul_.Scalar', weight, 1 - rate * weightDecay);
    aten(
      'add_.Tensor',
      weight,
      x.to('float32').reshape(...weight.shape),
      -rate * ADAM_RMS * Math.sqrt(Math.max(...x.shape)),
    );
  });
}
