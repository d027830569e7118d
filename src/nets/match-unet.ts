import { TarmimError } from '../base/errors.ts';
import type { FloatArray } from '../base/numbers.ts';
import type { Weights } from '../engine/ops.ts';
import type { UnetShape } from './unet.ts';
import { unet } from './unet.ts';

/** The tensors of one PyTorch layer. */
interface Module {
  prefix: string;
  /** Of its `weight`. */
  shape: string;
}

export interface Match {
  /** With the default concatenation order and activation, which shapes cannot show. */
  shape: UnetShape;
  /** The checkpoint's name for each of ours. */
  names: Record<string, string>;
}

function modulesOf(tensors: Iterable<[string, Pick<FloatArray, 'shape'>]>): Module[] {
  return [...tensors]
    .filter(([name]) => /(^|\.)weight$/.test(name))
    .map(([name, { shape }]) => ({ prefix: name.slice(0, -'weight'.length), shape: shape.join() }));
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

function guessShape(tensors: Weights, modules: Module[]): UnetShape {
  const first = modules.find(({ shape }) => /^\d+,3,3,3$/.test(shape));
  const depth = modules.filter(({ shape }) => shape.endsWith(',2,2')).length;
  if (!first || depth === 0 || depth > 6) {
    const isTextbook = ({ shape }: Module): boolean => /^\d+$|,3,3$|,2,2$|^3,\d+,1,1$/.test(shape);
    const odd = modules.find((module) => !isTextbook(module)) ?? modules[0];
    const [name, { shape }] = odd ? [`${odd.prefix}weight`, odd] : ([...tensors][0] ?? ['(none)', { shape: '' }]);
    throw new TarmimError(
      `tensor ${name} [${shape}] does not fit: expected a U-Net with a 3 × 3 convolution from RGB and 2 × 2 transposed convolutions`,
    );
  }
  const norms = modules.filter(({ shape }) => !shape.includes(','));
  const norm =
    norms.length === 0 ? 'none' : tensors.has(`${norms[0].prefix}running_mean`) ? 'batch' : 'instance-affine';
  return {
    base: Number.parseInt(first.shape, 10),
    depth,
    bias: tensors.has(`${first.prefix}bias`),
    norm,
    concat: 'skip-first',
    activation: 'sigmoid',
  };
}

/**
 * Names a checkpoint's tensors by their shapes and order. Most shapes occur once in a U-Net, so it does not matter how
 * the decoder's layers are grouped. The rest occur at one level, once in the encoder and once in the decoder: there,
 * each goes to the side whose first convolution has the more similar name, or failing that by order.
 */
export function matchUnet(tensors: Weights): Match {
  const theirs = modulesOf(tensors);
  const shape = guessShape(tensors, theirs);
  const { parameters } = unet(shape);
  const ours = modulesOf(parameters.map((parameter) => [parameter.name, parameter]));
  const ofShape = (modules: Module[], wanted: string): Module[] => modules.filter((module) => module.shape === wanted);
  const describe = `a U-Net of base ${shape.base} and depth ${shape.depth}`;

  const odd = theirs.find(
    (module) => ofShape(theirs, module.shape).indexOf(module) >= ofShape(ours, module.shape).length,
  );
  if (odd) throw new TarmimError(`tensor ${odd.prefix}weight [${odd.shape}] does not fit ${describe}`);
  const absent = ours.find(
    (module) => ofShape(ours, module.shape).indexOf(module) >= ofShape(theirs, module.shape).length,
  );
  if (absent)
    throw new TarmimError(`${describe} needs another tensor of shape [${absent.shape}], for ${absent.prefix}weight`);

  const prefixes = new Map<string, string>();
  for (const module of ours) {
    const candidates = ofShape(theirs, module.shape);
    const level = module.prefix.match(/\d+/)?.[0];
    if (candidates.length > 1 && Number(level) < shape.depth) {
      const [down, up] = ['down', 'up'].map((side) => {
        const anchor = ours.find(({ prefix }) => prefix === `${side}${level}.conv1.`) as Module;
        return ofShape(theirs, anchor.shape)[0];
      });
      const half = candidates.length / 2;
      if (theirs.indexOf(up) < theirs.indexOf(down)) candidates.push(...candidates.splice(0, half));
      const leaning = ({ prefix }: Module): number =>
        Math.sign(sharedLength(prefix, up.prefix) - sharedLength(prefix, down.prefix));
      const sides = candidates.map(leaning);
      // Only a clean division of the names may overrule their order.
      if (sides.every(Boolean) && sides.filter((side) => side > 0).length === half)
        candidates.sort((a, b) => leaning(a) - leaning(b));
    }
    prefixes.set(module.prefix, candidates[ofShape(ours, module.shape).indexOf(module)].prefix);
  }

  const names = Object.fromEntries(
    parameters.map(({ name }) => [name, name.replace(/^.*\./, (prefix) => prefixes.get(prefix) as string)]),
  );
  const used = new Set(Object.values(names));
  const spare = [...tensors].find(([name]) => !used.has(name) && !name.endsWith('num_batches_tracked'));
  if (spare) throw new TarmimError(`tensor ${spare[0]} [${spare[1].shape}] does not fit ${describe}`);
  return { shape, names };
}
