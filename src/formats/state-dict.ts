import { unzipSync } from 'fflate';
import pickle from 'pickleparser';
import { TarmimError } from '../base/errors.ts';
import { type FloatArray, sizeOf } from '../base/numbers.ts';
import { type StoredType, toFloat32 } from './number-types.ts';
import { decodeSafetensors, isSafetensors, type Safetensors } from './safetensors.ts';

const STORAGE_TYPES: Record<string, StoredType | undefined> = {
  DoubleStorage: 'F64',
  FloatStorage: 'F32',
  HalfStorage: 'F16',
  BFloat16Storage: 'BF16',
  LongStorage: 'I64',
  IntStorage: 'I32',
  ByteStorage: 'U8',
  BoolStorage: 'BOOL',
};

/** The names under which training scripts keep a model's weights, the likeliest first. */
const WRAPPER_KEYS = [/^(g|net_?g|gen(erator)?)(_state(_dict)?)?$/i, /^(model|net|state_dict|weights)/i];

/** A tensor as the pickle describes it. Its numbers are read only if it belongs to the chosen dictionary. */
class StoredTensor {
  private readonly storage: () => Float32Array;
  private readonly offset: number;
  readonly shape: number[];
  private readonly strides: number[];

  constructor(storage: () => Float32Array, offset: number, shape: number[], strides: number[]) {
    this.storage = storage;
    this.offset = offset;
    this.shape = shape;
    this.strides = strides;
  }

  read(): FloatArray {
    const { shape, strides, offset } = this;
    const source = this.storage();
    const size = sizeOf(shape);
    const last = shape.reduce((end, length, axis) => end + (length - 1) * strides[axis], offset);
    if (size > source.length || (size > 0 && last >= source.length))
      throw new TarmimError('a tensor is larger than its storage');
    if (shape.every((length, axis) => length === 1 || strides[axis] === sizeOf(shape.slice(axis + 1)))) {
      return { data: source.subarray(offset, offset + size), shape };
    }
    // A channels-last model is saved with the strides that it had.
    const data = new Float32Array(size).map((_, i) => {
      let at = offset;
      for (let axis = shape.length - 1, rest = i; axis >= 0; rest = Math.floor(rest / shape[axis--]))
        at += (rest % shape[axis]) * strides[axis];
      return source[at];
    });
    return { data, shape };
  }
}

/** What a name in the pickle becomes. None of them runs anything: an unknown one makes an empty dictionary. */
function inertCallable(module: string, name: string): (...args: never[]) => unknown {
  // These are constructed as well as called, which an arrow function cannot be.
  function callable(...args: ConstructorParameters<typeof StoredTensor>): unknown {
    if (module !== 'torch._utils') return new Map();
    return name.startsWith('_rebuild_tensor') ? new StoredTensor(...args) : args[0];
  }
  return Object.assign(callable, { pythonName: name });
}

function unpickle(bytes: Buffer): unknown {
  if (bytes[0] === 0x80)
    throw new TarmimError("it is a bare pickle, as PyTorch wrote before 1.6: save it again with today's torch.save");
  if (bytes.toString('latin1', 0, 2) !== 'PK')
    throw new TarmimError('expected a safetensors file or a PyTorch checkpoint');
  // PyTorch does not compress, so an entry that claims more than the file holds is not one of its own.
  const entries = unzipSync(bytes, { filter: ({ originalSize }) => originalSize <= 4 * bytes.length });
  const main = Object.keys(entries).find((name) => /^[^/]+\/data\.pkl$/.test(name));
  if (!main) throw new TarmimError('it is a ZIP file, but no PyTorch checkpoint');
  const storage = (id: unknown): (() => Float32Array) => {
    const [, { pythonName }, key] = id as [string, { pythonName: string }, string];
    return () => {
      const [type, stored] = [STORAGE_TYPES[pythonName], entries[main.replace(/\.pkl$/, `/${key}`)]];
      if (!type || !stored) throw new TarmimError(`its ${pythonName} ${key} cannot be read`);
      return toFloat32(stored, type);
    };
  };
  const options = {
    nameResolver: { resolve: inertCallable },
    persistentResolver: { resolve: storage },
    unpicklingTypeOfDictionary: 'Map' as const,
  };
  return new pickle.Parser(options).parse(entries[main]);
}

/** The first dictionary of named tensors, looking inside wrapping ones. */
function findTensors(value: unknown, depth = 0): [string, StoredTensor][] | undefined {
  if (!(value instanceof Map) || depth > 3) return undefined;
  const entries = [...value].filter(([key]) => typeof key === 'string');
  const tensors = entries.filter(([, entry]) => entry instanceof StoredTensor);
  if (tensors.some(([, tensor]) => tensor.shape.length > 1)) return tensors;
  const rank = (key: string): number => [...WRAPPER_KEYS, /(?:)/].findIndex((pattern) => pattern.test(key));
  for (const [, entry] of entries.sort(([a], [b]) => rank(a) - rank(b))) {
    const found = findTensors(entry, depth + 1);
    if (found) return found;
  }
  return undefined;
}

/** The tensors of a safetensors file or of what `torch.save` wrote, as float32. Nothing in a pickle is run. */
export function decodeWeightFile(bytes: Buffer): Safetensors {
  if (isSafetensors(bytes)) {
    // The format does not keep the model's order; counting order by name comes closest.
    const { tensors, metadata } = decodeSafetensors(bytes);
    return { tensors: new Map([...tensors].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))), metadata };
  }
  const tensors = findTensors(unpickle(bytes));
  if (!tensors)
    throw new TarmimError('it holds no state_dict: save the model with torch.save(model.state_dict(), file)');
  return { tensors: new Map(tensors.map(([name, tensor]) => [name, tensor.read()])), metadata: {} };
}
