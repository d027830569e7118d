import { clamp } from '../base/numbers.ts';
import { blankRaster, LINE_HEIGHT, type Raster } from './raster.ts';

/** Pillow resamples 8-bit images in fixed point with this many fractional bits. */
const BITS = 22;

/** Keys' cubic with a = −0.5. */
function cubic(distance: number): number {
  const x = Math.abs(distance);
  return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? -0.5 * (((x - 5) * x + 8) * x - 4) : 0;
}

/** Resamples the rows to `length`, and writes them as columns: two calls resize both ways. */
function resampleAndTranspose(image: Raster, length: number): Raster {
  const { width, height, channels, data } = image;
  const result = blankRaster(height, length, channels);
  const scale = width / length;
  const spread = Math.max(1, scale);
  for (let x = 0; x < length; x++) {
    const centre = (x + 0.5) * scale;
    const first = Math.max(0, Math.trunc(centre - 2 * spread + 0.5));
    const end = Math.min(width, Math.trunc(centre + 2 * spread + 0.5));
    const raw = Array.from({ length: end - first }, (_, i) => cubic((first + i - centre + 0.5) / spread));
    const total = raw.reduce((a, b) => a + b);
    const weights = Int32Array.from(raw, (weight) => (weight / total) * 2 ** BITS + (weight < 0 ? -0.5 : 0.5));
    for (let y = 0, out = x * height * channels; y < height; y++) {
      for (let c = 0; c < channels; c++) {
        let value = 1 << (BITS - 1);
        for (let i = 0, at = (y * width + first) * channels + c; i < weights.length; i++, at += channels)
          value += data[at] * weights[i];
        result.data[out++] = clamp(value >> BITS, 0, 255);
      }
    }
  }
  return result;
}

/** The width of the published strip: three of HATFormer's 384 px rows. */
export const STRIP_WIDTH = 1152;

/** The published scaling, to the byte: height 64, width `int(64·w/h)`, by Pillow's bicubic filter. */
export function toPublishedHeight(line: Raster): Raster {
  if (line.height === LINE_HEIGHT) return line;
  const width = Math.max(1, Math.floor((LINE_HEIGHT * line.width) / line.height));
  return resampleAndTranspose(resampleAndTranspose(line, width), LINE_HEIGHT);
}
