export function clamp(value: number, low = 0, high = 1): number {
  if (value < low) return low;
  if (value > high) return high;
  return value;
}

/** 0 at `from`, 1 at `to`, smooth between. */
export function smoothstep(from: number, to: number, value: number): number {
  const t = clamp((value - from) / (to - from));
  return t * t * (3 - 2 * t);
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))];
}

/** Dense float32 values in row-major order. */
export interface FloatArray {
  data: Float32Array;
  shape: readonly number[];
}

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, length) => size * length, 1);
}

export function zeros(...shape: number[]): FloatArray {
  return { data: new Float32Array(sizeOf(shape)), shape };
}
