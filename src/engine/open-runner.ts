import { hasCudaRuntime, onnxRunner } from './onnx/runner.js';
import type { Forward, Runner, Weights } from './ops.js';
import { openDevice } from './torch/device.js';
import { TorchOps, torchRunner } from './torch/ops.js';

export interface EngineOptions {
  device?: string;
  threads?: number;
}

/** ONNX Runtime on the CPU, and on CUDA where its provider is installed; else libtorch, in float32. */
export async function openRunner<Output extends string>(
  forward: Forward<Output>,
  weights: Weights,
  outputs: readonly Output[],
  { device = 'cpu', threads }: EngineOptions = {},
): Promise<Runner<Output>> {
  if (device === 'cpu' || (/^cuda(:\d+)?$/.test(device) && hasCudaRuntime()))
    return onnxRunner(forward, weights, outputs, threads, device);
  return torchRunner(forward, TorchOps.upload(weights, openDevice(device).name), device);
}
