import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import type * as Ort from 'onnxruntime-common';
import type { FloatArray } from '../../base/numbers.js';
import type { Forward, Runner, Weights } from '../ops.js';
import { Graph } from './graph.js';
import { toOnnx } from './ops.js';

const require = createRequire(import.meta.url);

export async function onnxRunner<Output extends string>(
  forward: Forward<Output>,
  weights: Weights,
  outputs: readonly Output[],
  threads = availableParallelism(),
): Promise<Runner<Output>> {
  // Loaded here, not on import: the library must not enter the threads that make training data.
  const ort: typeof Ort = require('onnxruntime-node');
  const session = await ort.InferenceSession.create(toOnnx(forward, weights, outputs), {
    intraOpNumThreads: threads,
    // A pattern is planned anew for each width, and lines seldom share one.
    enableMemPattern: false,
    logSeverityLevel: 3,
  });
  return {
    engine: `ONNX Runtime ${require('onnxruntime-node/package.json').version} (native, cpu)`,
    async run({ data, shape }) {
      const results = await session.run({ [Graph.INPUT]: new ort.Tensor('float32', data, shape) });
      const arrays = outputs.map((name) => [name, { data: results[name].data, shape: results[name].dims }]);
      return Object.fromEntries(arrays) as Record<Output, FloatArray>;
    },
  };
}
