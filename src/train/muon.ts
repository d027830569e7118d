import { aten, atenAll, type Call, callsWhile, type Dtype, scope, type Tensor } from '../engine/torch/tensor.ts';

const MOMENTUM = 0.93;

/** Keller Jordan's quintic Newton–Schulz iteration, which takes every singular value close to 1. */
const [A, B, C] = [3.4445, -4.775, 2.0315];
const ITERATIONS = 5;

/** The root mean square of a typical AdamW update, so that one learning rate serves both. */
const ADAM_RMS = 0.2;

/** Convolutions of one shape, which take their step together. */
export type Filters = [weights: Tensor[], gradients: Tensor[], momenta: Tensor[]];

/** Nesterov momentum, as a stack of matrices of length 1. It moves the momenta on. */
function directionsOf([, gradients, momenta]: Filters, dtype: Dtype): Tensor {
  atenAll('_foreach_lerp_.Scalar', momenta, gradients, 1 - MOMENTUM);
  // The order of a matrix's columns does not matter here, so they stay as memory has them.
  const updates = atenAll('_foreach_lerp.Scalar', gradients, momenta, MOMENTUM).map((update) =>
    update.permute(0, 2, 3, 1),
  );
  const matrices = aten('stack', updates).reshape(updates.length, updates[0].shape[0], -1);
  return matrices.div(aten('linalg_vector_norm', matrices, 2, [1, 2], true).add(1e-12)).to(dtype);
}

/** The calls that make a stack of matrices orthogonal, and the tensor that they leave it in. */
function orthogonalising(matrices: Tensor): { calls: Call[]; result: Tensor } {
  const [count, rows] = matrices.shape;
  const [gram, polynomial] = [0, 1].map(() => aten('new_empty', matrices, [count, rows, rows]));
  const calls: Call[] = [];
  let [x, next] = [matrices, aten('empty_like', matrices)];
  for (let i = 0; i < ITERATIONS; i++, [x, next] = [next, x]) {
    // The Gram matrix is made afresh each time: carrying it along is quicker, but runs away in bfloat16.
    calls.push(
      ['bmm.out', x, x.permute(0, 2, 1), gram],
      ['baddbmm.out', gram, gram, gram, B, C, polynomial],
      ['baddbmm.out', x, polynomial, x, A, 1, next],
    );
  }
  return { calls, result: x };
}

/**
 * Muon's step, in place: Nesterov momentum, made orthogonal. AdamW moves all of a wide filter's weights the same way
 * at once, which kills the ReLUs of a network that has no norm; this moves every direction alike.
 * With `meanwhile`, most of the work is done on another thread while that runs.
 */
export function muonStep(
  groups: Filters[],
  rate: number,
  weightDecay: number,
  dtype: Dtype,
  meanwhile?: () => void,
): void {
  scope(() => {
    const plans = groups.map((filters) => orthogonalising(directionsOf(filters, dtype)));
    const calls = plans.flatMap((plan) => plan.calls);
    if (meanwhile) callsWhile(calls, meanwhile);
    else for (const call of calls) atenAll(...call);
    for (const [i, [weights]] of groups.entries()) {
      const { result } = plans[i];
      const [outputs, inputs, height, width] = weights[0].shape;
      const steps = result.to('float32').reshape(-1, outputs, height, width, inputs).permute(0, 1, 4, 2, 3);
      const length = rate * ADAM_RMS * Math.sqrt(Math.max(...result.shape.slice(1)));
      atenAll('_foreach_mul_.Scalar', weights, 1 - rate * weightDecay);
      atenAll('_foreach_add_.List', weights, atenAll('unbind.int', steps), -length);
    }
  });
}
