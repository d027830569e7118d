import { totalmem } from 'node:os';
import { TarmimError } from '../../base/errors.ts';
import { libtorch } from './binding.ts';

export interface Device {
  /** `cpu`, `cuda`, `cuda:1` or `mps`. */
  name: string;
  /** Whether convolutions run faster there in bfloat16. */
  bfloat16: boolean;
  /** Whether training gains there by Winograd's convolution. */
  winograd: boolean;
}

/** Winograd's convolution nearly doubles what the published generator needs, to 12 GB. */
const WINOGRAD_MEMORY = 20e9;

/** Of several processes on a machine, each takes the GPU of its `localRank`. */
export function openDevice(name = 'cpu', localRank?: number): Device {
  const kind = name
    .match(/^(cpu|mps|cuda)$|^(cuda):\d+$/)
    ?.slice(1)
    .find(Boolean);
  if (!kind) throw new TarmimError(`device: expected cpu, cuda, cuda:N or mps, got ${name}`);
  const { cuda, cudaDevices, mps, cpuBfloat16 } = libtorch().capabilities();
  if ((kind === 'cuda' && !cuda) || (kind === 'mps' && !mps)) {
    throw new TarmimError(`device ${name} is missing: libtorch ${libtorch().version} finds no such device here`);
  }
  const own = name === 'cuda' && localRank !== undefined ? `cuda:${localRank % cudaDevices}` : name;
  const bfloat16 = kind === 'cuda' || (kind === 'cpu' && cpuBfloat16);
  return { name: own, bfloat16, winograd: kind === 'cpu' && !bfloat16 && totalmem() > WINOGRAD_MEMORY };
}
