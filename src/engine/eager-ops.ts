import type { Ops } from './ops.ts';

/**
 * What the frozen judges need besides. They run on libtorch alone, so these have no ONNX form.
 * A sequence is batch × length × width.
 */
export interface EagerOps<T> extends Ops<T> {
  /** A stored tensor as it is. */
  parameter(name: string): T;
  has(name: string): boolean;
  /** Frees what `body` makes on the way to its result. */
  scoped(body: () => T): T;
  /** 3 × 3, stride 2, padded by 1. */
  overlappingMaxPool(x: T): T;
  /** An image's pixels, row by row, as a sequence. */
  toSequence(x: T): T;
  /** Joins sequences along their length; one with a batch of 1 is repeated to match. */
  join(first: T, second: T): T;
  /** The rows of the table `name`, for each list of indices. */
  embed(name: string, indices: number[][]): T;
  /** `name` has a weight, and may have a bias. */
  linear(x: T, name: string): T;
  layerNorm(x: T, name: string, epsilon: number): T;
  gelu(x: T): T;
  /** Scaled dot-product attention. Keys and values with a batch of 1 serve every query. */
  attention(query: T, key: T, value: T, heads: number, causal: boolean): T;
}
