/** Takes the greatest (sign 1) or least (sign −1) value within `radius` along each row, and writes the rows as columns. */
function extremeAndTranspose(values: Float32Array, width: number, radius: number, sign: number): Float32Array {
  const height = values.length / width;
  const result = new Float32Array(values.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let best = Number.NEGATIVE_INFINITY;
      for (
        let at = y * width + Math.max(0, x - radius), end = y * width + Math.min(width - 1, x + radius);
        at <= end;
        at++
      ) {
        if (sign * values[at] > best) best = sign * values[at];
      }
      result[x * height + y] = sign * best;
    }
  }
  return result;
}

function extreme(values: Float32Array, width: number, radius: number, sign: number): Float32Array {
  return extremeAndTranspose(extremeAndTranspose(values, width, radius, sign), values.length / width, radius, sign);
}

/** The greatest value in the square within `radius`. */
export function dilate(values: Float32Array, width: number, radius: number): Float32Array {
  return extreme(values, width, radius, 1);
}

export function erode(values: Float32Array, width: number, radius: number): Float32Array {
  return extreme(values, width, radius, -1);
}

/** Fills every dip that is narrower than the square. Of grey levels, it leaves the paper without its strokes. */
export function close(values: Float32Array, width: number, radius: number): Float32Array {
  return erode(dilate(values, width, radius), width, radius);
}
