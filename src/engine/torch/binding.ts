import { createRequire } from 'node:module';
import { buildBinding, libtorchVersion } from './build.ts';
import { locateLibtorch } from './locate.ts';

/** What `native/binding.cc` exposes. Numbers named `handle` stand for tensors. */
interface Binding {
  version: string;
  call(name: string, overload: string, args: unknown[]): (number | number[] | null)[];
  upload(data: ArrayBufferView, shape: readonly number[], scalarType: number, device: string): number;
  download(handle: number): Float32Array;
  shape(handle: number): number[];
  onCuda(handle: number): boolean;
  gradients(lossHandle: number, handles: number[]): (number | null)[];
  startGradients(lossHandle: number, handles: number[]): void;
  startCalls(calls: Parameters<Binding['call']>[]): void;
  finish(): (number | null)[];
  lend(handle: number): unknown;
  release(handles: number[]): void;
  requireGrad(handle: number): void;
  setThreads(count: number): void;
  seed(seed: number): void;
  liveTensors(): number;
  swapGradMode(enabled: boolean): boolean;
  capabilities(): { cuda: boolean; cudaDevices: number; mps: boolean; cpuBfloat16: boolean };
}

let loaded: Binding | undefined;

/** Loads libtorch on the first call, so that restoring never needs it. */
export function libtorch(): Binding {
  if (!loaded) {
    // Lines come in many widths, and at the usual 1,024 entries the kernels for each are compiled again and again.
    for (const cache of ['ONEDNN_PRIMITIVE_CACHE_CAPACITY', 'LRU_CACHE_CAPACITY']) process.env[cache] ??= '4096';
    const folder = locateLibtorch();
    const native = createRequire(import.meta.url)(buildBinding(folder));
    loaded = { ...native, version: libtorchVersion(folder) } as Binding;
  }
  return loaded;
}
