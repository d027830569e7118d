import type { Forward, Weights } from '../ops.ts';
import { Graph } from './graph.ts';
import { Int8Ops, type Ranges } from './int8.ts';
import { OnnxOps } from './ops.ts';

/** The bytes of an `.onnx` file that computes the chosen outputs; with `ranges`, mostly in 8 bits. */
export function toOnnx<Output extends string>(
  forward: Forward<Output>,
  weights: Weights,
  outputs: readonly Output[],
  ranges?: Ranges,
): Uint8Array {
  const graph = new Graph();
  const values = forward(ranges ? new Int8Ops(graph, weights, ranges) : new OnnxOps(graph, weights), Graph.INPUT);
  return graph.serialize(Object.fromEntries(outputs.map((name) => [name, values[name]])));
}
