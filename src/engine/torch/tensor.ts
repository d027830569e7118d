import { messageOf } from '../../base/errors.ts';
import type { FloatArray } from '../../base/numbers.ts';
import { libtorch } from './binding.ts';

/** c10::ScalarType */
const DTYPE = { uint8: 0, int64: 4, float32: 6, bfloat16: 15 } as const;
export type Dtype = keyof typeof DTYPE;

/** c10::MemoryFormat */
const LAYOUT = { contiguous: 0, channelsLast: 2 } as const;

type Argument = Tensor | number | boolean | string | null | undefined | readonly Argument[];
export type Call = [operator: string, ...args: Argument[]];

// The garbage collector cannot see tensor memory, so each tensor belongs to the innermost open scope.
const scopes: Set<number>[] = [];

/** Frees every tensor that `body` makes, except those that it returns (alone or in an array) or `keep`s. */
export function scope<T>(body: () => T): T {
  const owned = new Set<number>();
  scopes.push(owned);
  try {
    const result = body();
    for (const value of Array.isArray(result) ? result : [result]) {
      if (value instanceof Tensor && owned.delete(value.handle)) scopes.at(-2)?.add(value.handle);
    }
    return result;
  } finally {
    scopes.pop();
    libtorch().release([...owned]);
  }
}

export function withoutGradients<T>(body: () => T): T {
  const before = libtorch().swapGradMode(false);
  try {
    return body();
  } finally {
    libtorch().swapGradMode(before);
  }
}

function toNative(argument: Argument): unknown {
  return argument instanceof Tensor ? argument.handle : Array.isArray(argument) ? argument.map(toNative) : argument;
}

function toNativeCall([operator, ...args]: Call): [name: string, overload: string, args: unknown[]] {
  const [name, overload = ''] = operator.split('.');
  return [`aten::${name}`, overload, args.map(toNative)];
}

/** Calls the ATen operator `name` or `name.overload`, and returns all its tensors. */
export function atenAll(operator: string, ...args: Argument[]): Tensor[] {
  try {
    const handles = libtorch()
      .call(...toNativeCall([operator, ...args]))
      .flat();
    return handles.filter((handle) => handle !== null).map((handle) => new Tensor(handle));
  } catch (cause) {
    const sizes = args.filter((arg) => arg instanceof Tensor).map((tensor) => `[${tensor.shape}]`);
    throw new Error(`${operator}(${sizes.join(', ')}): ${messageOf(cause)}`, { cause });
  }
}

export function aten(operator: string, ...args: Argument[]): Tensor {
  return atenAll(operator, ...args)[0];
}

function orZeros(found: (number | null)[], inputs: Tensor[]): Tensor[] {
  return found.map((handle, i) => (handle === null ? aten('zeros_like', inputs[i]) : new Tensor(handle)));
}

/** d loss / d input for each input; zeros where the loss does not depend on it. */
export function gradients(loss: Tensor, inputs: Tensor[]): Tensor[] {
  return orZeros(libtorch().gradients(loss.handle, toNative(inputs) as number[]), inputs);
}

/** The same, on another thread while `meanwhile` runs on this one. */
export function gradientsWhile(loss: Tensor, inputs: Tensor[], meanwhile: () => void): Tensor[] {
  libtorch().startGradients(loss.handle, toNative(inputs) as number[]);
  let found: Tensor[];
  try {
    meanwhile();
  } finally {
    found = orZeros(libtorch().finish(), inputs);
  }
  return found;
}

/** Makes calls that write in place, in their order, on another thread while `meanwhile` runs on this one. */
export function callsWhile(calls: Call[], meanwhile: () => void): void {
  libtorch().startCalls(calls.map(toNativeCall));
  try {
    meanwhile();
  } finally {
    libtorch().finish();
  }
}

export class Tensor {
  readonly handle: number;

  constructor(handle: number) {
    this.handle = handle;
    scopes.at(-1)?.add(handle);
  }

  static from(
    array: { data: Float32Array | Uint8Array | BigInt64Array; shape: readonly number[] },
    device = 'cpu',
  ): Tensor {
    const { data, shape } = array;
    const dtype = data instanceof Float32Array ? 'float32' : data instanceof Uint8Array ? 'uint8' : 'int64';
    return new Tensor(libtorch().upload(data, shape, DTYPE[dtype], device));
  }

  static integers(values: readonly number[], shape: readonly number[] = [values.length], device = 'cpu'): Tensor {
    return Tensor.from({ data: BigInt64Array.from(values, BigInt), shape }, device);
  }

  get shape(): number[] {
    return libtorch().shape(this.handle);
  }

  get onCuda(): boolean {
    return libtorch().onCuda(this.handle);
  }

  /** Takes the tensor out of its scope; `free` then ends it. */
  keep(): this {
    for (const owned of scopes) owned.delete(this.handle);
    return this;
  }

  free(): void {
    libtorch().release([this.handle]);
  }

  requireGrad(): this {
    libtorch().requireGrad(this.handle);
    return this;
  }

  toArray(): FloatArray {
    return { data: libtorch().download(this.handle), shape: this.shape };
  }

  item(): number {
    return libtorch().download(this.handle)[0];
  }

  to(dtype: Dtype, layout?: keyof typeof LAYOUT): Tensor {
    return aten('to.dtype', this, DTYPE[dtype], false, false, layout && LAYOUT[layout]);
  }

  private arithmetic(name: string, other: Tensor | number): Tensor {
    return aten(`${name}.${typeof other === 'number' ? 'Scalar' : 'Tensor'}`, this, other);
  }

  add(other: Tensor | number): Tensor {
    return this.arithmetic('add', other);
  }

  sub(other: Tensor | number): Tensor {
    return this.arithmetic('sub', other);
  }

  mul(other: Tensor | number): Tensor {
    return this.arithmetic('mul', other);
  }

  div(other: Tensor | number): Tensor {
    return this.arithmetic('div', other);
  }

  abs(): Tensor {
    return aten('abs', this);
  }

  sum(dims?: number[]): Tensor {
    return dims ? aten('sum.dim_IntList', this, dims, true) : aten('sum', this);
  }

  mean(): Tensor {
    return aten('mean', this);
  }

  clamp(low: number, high: number): Tensor {
    return aten('clamp', this, low, high);
  }

  narrow(dim: number, start: number, length: number): Tensor {
    return aten('narrow', this, dim, start, length);
  }

  reshape(...shape: number[]): Tensor {
    return aten('reshape', this, shape);
  }

  permute(...dims: number[]): Tensor {
    return aten('permute', this, dims);
  }

  contiguous(): Tensor {
    return aten('contiguous', this);
  }
}
