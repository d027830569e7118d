import { boxBlur } from '../image/blur.ts';
import { tonesOf } from '../image/levels.ts';
import { close } from '../image/morphology.ts';
import { insidePadding } from '../image/padding.ts';
import { clamped, copyOf, type Raster } from '../image/raster.ts';

/**
 * The classical baseline. The background is what a morphological closing leaves of the line; each channel is divided
 * by it, and multiplied by the line's paper colour.
 */
export function flattenBackground(line: Raster): Raster {
  const { width, height } = line;
  const { paper } = tonesOf(line);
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
    background = close(background, width, radius);
    boxBlur(background, width, radius / 2);
    for (let i = 0; i < background.length; i++)
      if (inside?.[i] !== 0) pixels[3 * i + c] *= paper[c] / Math.max(1, background[i]);
  }
  return result;
}
