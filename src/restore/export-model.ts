import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import { TarmimError } from '../base/errors.ts';
import { writeAtomically } from '../base/files.ts';
import { toOnnx } from '../engine/onnx/to-onnx.ts';
import { isReader, networkOf } from '../nets/architecture.ts';
import { type Model, saveModel } from '../nets/model-file.ts';
import { openModel } from './open-model.ts';

const OUTPUTS = {
  unet: ['restored'],
  compact: ['restored', 'gate', 'altered', 'lost'],
  reading: ['restored', 'ink', 'red', 'lost'],
};

function onnxOf({ card: { architecture }, weights }: Model): Uint8Array {
  const outputs = isReader(architecture) ? ['scores'] : OUTPUTS[architecture.kind];
  return toOnnx(networkOf(architecture).forward, weights, outputs);
}

/** Writes a model to `out`: a `.onnx` file, a `.safetensors` file, or a folder that gets both. No file is replaced. */
export async function exportModel(
  name: string,
  out: string,
  options: { onNotice?: (notice: string) => void } = {},
): Promise<string[]> {
  const endings = ['.onnx', '.safetensors'];
  if (/\.pth?$/.test(out)) throw new TarmimError(`expected a .onnx file, a .safetensors file or a folder, got ${out}`);
  const paths = endings.includes(extname(out)) ? [out] : endings.map((ending) => join(out, `model${ending}`));
  const taken = paths.find(existsSync);
  if (taken) throw new TarmimError(`${taken} exists already: remove it, or choose another name`);
  const model = await openModel(name, options.onNotice);
  await mkdir(dirname(paths[0]), { recursive: true });
  for (const path of paths)
    await (extname(path) === '.onnx' ? writeAtomically(path, onnxOf(model)) : saveModel(path, model));
  return paths;
}
