import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type * as Ort from 'onnxruntime-common';
import { messageOf, TarmimError } from '../../base/errors.ts';
import type { FloatArray } from '../../base/numbers.ts';
import type { Forward, Runner, Weights } from '../ops.ts';
import { Graph } from './graph.ts';
import type { Ranges } from './int8.ts';
import { toOnnx } from './to-onnx.ts';

const require = createRequire(import.meta.url);

/** The name under which a user installs a newer onnxruntime-node, whose install script fetches the CUDA provider. */
const WITH_CUDA = 'onnxruntime-node-cuda';

export function hasCudaRuntime(): boolean {
  return (require.resolve.paths(WITH_CUDA) ?? []).some((folder) => existsSync(join(folder, WITH_CUDA)));
}

/** `device` is `cpu`, `cuda` or `cuda:N`. */
export async function onnxRunner<Output extends string>(
  forward: Forward<Output>,
  weights: Weights,
  outputs: readonly Output[],
  threads = availableParallelism(),
  device = 'cpu',
  ranges?: Ranges,
): Promise<Runner<Output>> {
  const runtime = device === 'cpu' ? 'onnxruntime-node' : WITH_CUDA;
  // Loaded here, not on import: the library must not enter the threads that make training data.
  const ort: typeof Ort = require(runtime);
  const session = await ort.InferenceSession.create(toOnnx(forward, weights, outputs, ranges), {
    executionProviders: [device === 'cpu' ? 'cpu' : { name: 'cuda', deviceId: Number(device.split(':')[1] ?? 0) }],
    intraOpNumThreads: threads,
    // A pattern is planned anew for each width, and lines seldom share one.
    enableMemPattern: false,
    logSeverityLevel: 3,
  }).catch((cause) => {
    throw device === 'cpu' ? cause : new TarmimError(`device ${device} is missing: ${messageOf(cause)}`, { cause });
  });
  return {
    engine: `ONNX Runtime ${require(`${runtime}/package.json`).version} (native, ${device}${ranges ? ', int8' : ''})`,
    async run({ data, shape }) {
      const results = await session.run({ [Graph.INPUT]: new ort.Tensor('float32', data, shape) });
      const arrays = outputs.map((name) => [name, { data: results[name].data, shape: results[name].dims }]);
      return Object.fromEntries(arrays) as Record<Output, FloatArray>;
    },
  };
}
