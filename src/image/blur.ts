/** One running-sum pass along `lines` rows or columns, with the edge value repeated. */
function boxPass(
  from: Float32Array,
  to: Float32Array,
  lines: number,
  length: number,
  lineStep: number,
  step: number,
  radius: number,
): void {
  const whole = Math.floor(radius);
  const fraction = radius - whole;
  const scale = 1 / (2 * radius + 1);
  const last = length - 1;
  for (let line = 0; line < lines; line++) {
    const start = line * lineStep;
    let total = from[start] * whole;
    for (let i = 0; i <= whole; i++) total += from[start + Math.min(i, last) * step];
    for (let i = 0; i < length; i++) {
      const entering = from[start + Math.min(i + whole + 1, last) * step];
      const behind = from[start + Math.max(i - whole - 1, 0) * step];
      to[start + i * step] = (total + fraction * (entering + behind)) * scale;
      total += entering - from[start + Math.max(i - whole, 0) * step];
    }
  }
}

/** Replaces each value, in place, by the mean of the square within `radius`, which may be fractional. */
export function boxBlur(values: Float32Array, width: number, radius: number): Float32Array {
  const height = values.length / width;
  const across = new Float32Array(values.length);
  boxPass(values, across, height, width, width, 1, radius);
  boxPass(across, values, width, height, 1, width, radius);
  return values;
}

/** Two box blurs, in place: close to a Gaussian. */
export function softBlur(values: Float32Array, width: number, radius: number): Float32Array {
  return boxBlur(boxBlur(values, width, radius), width, radius);
}

/** The mean of `values` around each pixel, weighted by `weights`; `fallback` where there is no weight. */
export function weightedBlur(
  values: ArrayLike<number>,
  weights: Float32Array,
  width: number,
  radius: number,
  fallback: number,
): Float32Array {
  const totals = new Float32Array(weights.length);
  for (let i = 0; i < totals.length; i++) totals[i] = values[i] * weights[i];
  boxBlur(totals, width, radius);
  const shares = boxBlur(weights.slice(), width, radius);
  for (let i = 0; i < totals.length; i++) totals[i] = (totals[i] + 1e-3 * fallback) / (shares[i] + 1e-3);
  return totals;
}
