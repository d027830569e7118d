import type { TorchOps } from '../engine/torch/ops.js';
import type { Tensor } from '../engine/torch/tensor.js';
import type { Raster } from '../image/raster.js';

export interface Validation {
  /** Lower is better; it picks the best checkpoint. */
  score: number;
  figures: Record<string, number>;
  picture?: Raster;
}

/** What the training loop needs to know of a job. */
export interface Task<Batch> {
  loss(ops: TorchOps, batch: Batch, step: number): Tensor;
  validate(ops: TorchOps): Promise<Validation>;
}
