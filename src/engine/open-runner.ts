import { onnxRunner } from './onnx/runner.js';
import type { Forward, Runner, Weights } from './ops.js';
import { openDevice } from './torch/device.js';
import { TorchOps, torchRunner } from './torch/ops.js';

export interface EngineOptions {
  device?: string;
  threads?: number;
}

/** ONNX Runtime on the CPU; libtorch, in float32, on any other device. */
export async function openRunner<Output extends string>(
  forward: Forward<Output>,
  weights: Weights,
  outputs: readonly Output[],
  { device = 'cpu', threads }: EngineOptions = {},
): Promise<Runner<Output>> {
  if (device === 'cpu') return onnxRunner(forward, weights, outputs, threads);
  return torchRunner(forward, TorchOps.upload(weights, openDevice(device).name), device);
}
