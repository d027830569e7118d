import type { TorchOps } from '../engine/torch/ops.ts';
import type { Tensor } from '../engine/torch/tensor.ts';
import type { Raster } from '../image/raster.ts';

export interface Validation {
  /** Lower is better; it picks the best checkpoint. */
  score: number;
  figures: Record<string, number>;
  picture?: Raster;
}

/** What the training loop needs to know of a job. */
export interface Task<Batch> {
  /** The parts of a step's loss, which share no computation; the costliest comes first. */
  losses(ops: TorchOps, batch: Batch, step: number): Iterable<Tensor>;
  validate(ops: TorchOps): Promise<Validation>;
}
