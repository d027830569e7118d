/** A running sum along each row, with the edge value repeated. */
function blurAcross(from: Float32Array, to: Float32Array, width: number, radius: number): void {
  const whole = Math.floor(radius);
  const fraction = radius - whole;
  const scale = 1 / (2 * radius + 1);
  for (let first = 0; first < from.length; first += width) {
    const last = first + width - 1;
    let total = from[first] * whole;
    for (let at = first; at <= first + whole; at++) total += from[Math.min(at, last)];
    let behind = from[first];
    for (let at = first; at <= last; at++) {
      const entering = from[Math.min(at + whole + 1, last)];
      to[at] = (total + fraction * (entering + behind)) * scale;
      behind = from[Math.max(at - whole, first)];
      total += entering - behind;
    }
  }
}

/** The same down each column, but a row at a time, as memory lies. */
function blurDown(from: Float32Array, to: Float32Array, width: number, radius: number): void {
  const whole = Math.floor(radius);
  const fraction = radius - whole;
  const scale = 1 / (2 * radius + 1);
  const height = to.length / width;
  const rowAt = (y: number): number => Math.max(0, Math.min(y, height - 1)) * width;
  const totals = new Float64Array(width);
  for (let x = 0; x < width; x++) totals[x] = from[x] * whole;
  for (let y = 0; y <= whole; y++) for (let x = 0, row = rowAt(y); x < width; x++) totals[x] += from[row + x];
  for (let y = 0, at = 0; y < height; y++) {
    const [below, behind, leaving] = [rowAt(y + whole + 1), rowAt(y - whole - 1), rowAt(y - whole)];
    for (let x = 0; x < width; x++) {
      const entering = from[below + x];
      to[at++] = (totals[x] + fraction * (entering + from[behind + x])) * scale;
      totals[x] += entering - from[leaving + x];
    }
  }
}

/** Most blurs are small and many, and a fresh buffer costs as much as a pass. */
const scratch = new Float32Array(1 << 17);

/** Replaces each value, in place, by the mean of the square within `radius`, which may be fractional. */
export function boxBlur(values: Float32Array, width: number, radius: number): Float32Array {
  const across = values.length <= scratch.length ? scratch : new Float32Array(values.length);
  blurAcross(values, across, width, radius);
  blurDown(across, values, width, radius);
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
