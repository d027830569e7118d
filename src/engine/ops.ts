import type { FloatArray } from '../base/numbers.ts';

export type Pair = readonly [height: number, width: number];

/** Tensors by their PyTorch-style names, such as `stem.weight`. */
export type Weights = Map<string, FloatArray>;

export interface Conv {
  name: string;
  inputs: number;
  outputs: number;
  kernel: Pair;
  stride: Pair;
  padding: Pair;
  dilation: Pair;
  bias: boolean;
  /** The name of the batch norm that follows, if one does. */
  norm?: string;
}

/** A 2 × 2 transposed convolution of stride 2. */
export type UpConv = Pick<Conv, 'name' | 'inputs' | 'outputs' | 'bias'>;

/** One bidirectional layer. */
export interface Lstm {
  name: string;
  inputs: number;
  hidden: number;
}

export const NORM_EPSILON = 1e-5;

/** The suffixes of an LSTM's tensors, forward direction first. */
export const LSTM_DIRECTIONS = ['l0', 'l0_reverse'] as const;

/** All that a network may do. Every value is batch × channels × height × width. */
export interface Ops<T> {
  conv(x: T, layer: Conv): T;
  upConv(x: T, layer: UpConv): T;
  /** Normalises each channel of each image by its own mean and variance; `name` has its scale and shift, if any. */
  instanceNorm(x: T, channels: number, name?: string): T;
  /** Runs along the width of a value of height 1. */
  lstm(x: T, layer: Lstm): T;
  relu(x: T): T;
  leakyRelu(x: T, slope: number): T;
  sigmoid(x: T): T;
  add(a: T, b: T): T;
  mul(a: T, b: T): T;
  /** x · scale + shift */
  affine(x: T, scale: number, shift: number): T;
  clamp(x: T, low: number, high: number): T;
  maxPool(x: T, size: Pair): T;
  /** Doubles the height and width by repeating each value. */
  upsample(x: T): T;
  /** Doubles the height and width by spreading each four channels over 2 × 2 pixels. */
  pixelShuffle(x: T): T;
  /** Takes the channels apart, into runs of these lengths. */
  split(x: T, lengths: number[]): T[];
  concat(parts: T[]): T;
  /** Does nothing outside training. */
  dropout(x: T, rate: number): T;
  /** Leaves bfloat16, where training uses it. */
  float32(x: T): T;
}

export type Forward<Output extends string> = <T>(ops: Ops<T>, input: T) => Record<Output, T>;

/** A network with its weights, loaded on one of the engines. */
export interface Runner<Output extends string> {
  /** The engine's name and version, for people. */
  engine: string;
  run(input: FloatArray): Promise<Record<Output, FloatArray>>;
}

export function named<T>(tensors: Map<string, T>, name: string): T {
  const tensor = tensors.get(name);
  if (tensor === undefined) throw new Error(`the weights have no tensor named ${name}`);
  return tensor;
}
