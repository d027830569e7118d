import type { Ranges } from './onnx/int8.ts';
import { hasCudaRuntime, onnxRunner } from './onnx/runner.ts';
import type { Forward, Runner, Weights } from './ops.ts';
import { openDevice } from './torch/device.ts';
import { TorchOps, torchRunner } from './torch/ops.ts';

export interface EngineOptions {
  device?: string;
  threads?: number;
}

/** ONNX Runtime on the CPU, and on CUDA where its provider is installed; else libtorch. Only the CPU uses `ranges`. */
export async function openRunner<Output extends string>(
  forward: Forward<Output>,
  weights: Weights,
  outputs: readonly Output[],
  { device = 'cpu', threads }: EngineOptions = {},
  ranges?: Ranges,
): Promise<Runner<Output>> {
  if (device === 'cpu') return onnxRunner(forward, weights, outputs, threads, device, ranges);
  if (/^cuda(:\d+)?$/.test(device) && hasCudaRuntime()) return onnxRunner(forward, weights, outputs, threads, device);
  return torchRunner(forward, TorchOps.upload(weights, openDevice(device).name), device);
}
