import { boxBlur } from '../image/blur.js';
import { insidePadding, paperColour } from '../image/levels.js';
import { clamped, copyOf, type Raster } from '../image/raster.js';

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

/**
 * The classical baseline. The background is what a morphological closing leaves of the line; each channel is divided
 * by it, and multiplied by the line's paper colour.
 */
export function flattenBackground(line: Raster): Raster {
  const { width, height } = line;
  const paper = paperColour(line);
  const inside = insidePadding(line)?.data;
  const radius = Math.ceil(height / 12);
  const result = copyOf(line);
  const pixels = clamped(result.data);
  for (let c = 0; c < 3; c++) {
    let background: Float32Array = new Float32Array(width * height).map((_, i) =>
      inside?.[i] === 0 ? paper[c] : line.data[3 * i + c],
    );
    // Grain would lift the closing above the paper.
    boxBlur(background, width, 1);
    for (const sign of [1, -1])
      background = extremeAndTranspose(extremeAndTranspose(background, width, radius, sign), height, radius, sign);
    boxBlur(background, width, radius / 2);
    for (let i = 0; i < background.length; i++)
      if (inside?.[i] !== 0) pixels[3 * i + c] *= paper[c] / Math.max(1, background[i]);
  }
  return result;
}
