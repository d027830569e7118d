import { aten, atenAll, type Dtype, scope, type Tensor } from '../engine/torch/tensor.js';

const MOMENTUM = 0.93;

/** Keller Jordan's quintic Newton–Schulz iteration, which takes every singular value close to 1. */
const [A, B, C] = [3.4445, -4.775, 2.0315];
const ITERATIONS = 5;

/** The root mean square of a typical AdamW update, so that one learning rate serves both. */
const ADAM_RMS = 0.2;

/**
 * Muon's step for convolutions of one shape, in place: Nesterov momentum, made orthogonal. AdamW moves all of a wide
 * filter's weights the same way at once, which kills the ReLUs of a network that has no norm; this moves every
 * direction alike.
 */
export function muonStep(
  weights: Tensor[],
  gradients: Tensor[],
  momenta: Tensor[],
  rate: number,
  weightDecay: number,
  dtype: Dtype,
): void {
  scope(() => {
    atenAll('_foreach_lerp_.Scalar', momenta, gradients, 1 - MOMENTUM);
    // The order of a matrix's columns does not matter here, so they stay as memory has them.
    const updates = atenAll('_foreach_lerp.Scalar', gradients, momenta, MOMENTUM).map((update) =>
      update.permute(0, 2, 3, 1),
    );
    const { shape } = updates[0];
    const matrices = aten('stack', updates).reshape(weights.length, shape[0], -1);
    let x = matrices.div(aten('linalg_vector_norm', matrices, 2, [1, 2], true).add(1e-12)).to(dtype);
    for (let i = 0; i < ITERATIONS; i++) {
      // Made afresh each time: carrying it along is quicker, but runs away in bfloat16.
      const gram = aten('bmm', x, x.permute(0, 2, 1));
      x = aten('baddbmm', x, aten('baddbmm', gram, gram, gram, B, C), x, A);
    }
    const steps = atenAll(
      'unbind.int',
      x
        .to('float32')
        .reshape(weights.length, ...shape)
        .permute(0, 1, 4, 2, 3),
    );
    atenAll('_foreach_mul_.Scalar', weights, 1 - rate * weightDecay);
    atenAll('_foreach_add_.List', weights, steps, -rate * ADAM_RMS * Math.sqrt(Math.max(...x.shape.slice(1))));
  });
}
