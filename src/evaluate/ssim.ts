import type { Raster } from '../image/raster.js';

const WINDOW = 7;
const AREA = WINDOW * WINDOW;
// The stabilisers, scaled as the sums below are: means by n², and sample covariances by n(n − 1).
const C1 = (0.01 * 255) ** 2 * AREA * AREA;
const C2 = (0.03 * 255) ** 2 * AREA * (AREA - 1);

/**
 * scikit-image's default SSIM: a uniform 7 × 7 window, sample covariance, the mean over channels and over the
 * windows that fit. NaN where none does.
 */
export function ssim(reference: Raster, image: Raster): number {
  const { width, height, channels } = reference;
  if (width < WINDOW || height < WINDOW) return Number.NaN;
  const [a, b] = [reference.data, image.data];
  const stride = width * channels;
  // Sums down each column of the window's rows: of a, b, a² + b² and ab.
  const columns = new Int32Array(4 * stride);
  const addRow = (y: number, sign: number): void => {
    for (let x = 0, i = y * stride; x < 4 * stride; x += 4, i++) {
      columns[x] += sign * a[i];
      columns[x + 1] += sign * b[i];
      columns[x + 2] += sign * (a[i] * a[i] + b[i] * b[i]);
      columns[x + 3] += sign * a[i] * b[i];
    }
  };
  let total = 0;
  for (let y = 0; y < height; y++) {
    addRow(y, 1);
    if (y < WINDOW - 1) continue;
    for (let c = 0; c < channels; c++) total += sumAlongRow(columns, 4 * c, 4 * channels);
    addRow(y - WINDOW + 1, -1);
  }
  return total / (channels * (width - WINDOW + 1) * (height - WINDOW + 1));
}

function sumAlongRow(columns: Int32Array, start: number, step: number): number {
  let [total, sumA, sumB, squares, products] = [0, 0, 0, 0, 0];
  for (let x = start, leaving = start - (WINDOW - 1) * step; x < columns.length; x += step, leaving += step) {
    sumA += columns[x];
    sumB += columns[x + 1];
    squares += columns[x + 2];
    products += columns[x + 3];
    if (leaving < 0) continue;
    const cross = sumA * sumB;
    const own = sumA * sumA + sumB * sumB;
    total += ((2 * cross + C1) * (2 * (AREA * products - cross) + C2)) / ((own + C1) * (AREA * squares - own + C2));
    sumA -= columns[leaving];
    sumB -= columns[leaving + 1];
    squares -= columns[leaving + 2];
    products -= columns[leaving + 3];
  }
  return total;
}
