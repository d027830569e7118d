import { resolve } from 'node:path';

/** Builds the binding once, before test files would race to. */
export async function setup() {
  if (!process.env.TARMIM_SHARED)
    console.warn('TARMIM_SHARED is not set: tests on the corpus and the format samples are skipped.');
  process.env.PYTHON = resolve('.venv/bin/python');
  const [{ buildBinding }, { locateLibtorch }] = await Promise.all([
    import('../../src/engine/torch/build.ts'),
    import('../../src/engine/torch/locate.ts'),
  ]);
  buildBinding(locateLibtorch());
}
