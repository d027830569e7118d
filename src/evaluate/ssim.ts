import type { Raster } from '../image/raster.ts';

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
  const stride = width * channels;
  // Sums down each column of the window's rows: of a, b, a² + b² and ab.
  const columns = new Int32Array(4 * stride);
  const blank = new Uint8Array(stride);
  const rowOf = ({ data }: Raster, y: number): Uint8Array =>
    y < 0 ? blank : new Uint8Array(data.buffer, data.byteOffset + y * stride, stride);
  let total = 0;
  for (let y = 0; y < height; y++) {
    moveDown(columns, rowOf(reference, y), rowOf(image, y), rowOf(reference, y - WINDOW), rowOf(image, y - WINDOW));
    if (y >= WINDOW - 1) for (let c = 0; c < channels; c++) total += sumAlongRow(columns, 4 * c, 4 * channels);
  }
  return total / (channels * (width - WINDOW + 1) * (height - WINDOW + 1));
}

// `| 0` and `imul` spare the compiler its checks for overflow, which no sum over 49 bytes can reach.
function moveDown(columns: Int32Array, newA: Uint8Array, newB: Uint8Array, oldA: Uint8Array, oldB: Uint8Array): void {
  for (let i = 0, x = 0; i < newA.length; i++, x += 4) {
    const a = newA[i];
    const b = newB[i];
    const c = oldA[i];
    const d = oldB[i];
    columns[x] += a - c;
    columns[x + 1] += b - d;
    columns[x + 2] += Math.imul(a + c, a - c) + Math.imul(b + d, b - d);
    columns[x + 3] += Math.imul(a, b) - Math.imul(c, d);
  }
}

function sumAlongRow(columns: Int32Array, start: number, step: number): number {
  let total = 0;
  let sumA = 0;
  let sumB = 0;
  let squares = 0;
  let products = 0;
  for (let x = start, leaving = start - (WINDOW - 1) * step; x < columns.length; x += step, leaving += step) {
    sumA = (sumA + columns[x]) | 0;
    sumB = (sumB + columns[x + 1]) | 0;
    squares = (squares + columns[x + 2]) | 0;
    products = (products + columns[x + 3]) | 0;
    if (leaving < 0) continue;
    const cross = Math.imul(sumA, sumB);
    const own = (Math.imul(sumA, sumA) + Math.imul(sumB, sumB)) | 0;
    const covariance = (Math.imul(AREA, products) - cross) | 0;
    const variances = (Math.imul(AREA, squares) - own) | 0;
    total += ((2 * cross + C1) * (2 * covariance + C2)) / ((own + C1) * (variances + C2));
    sumA = (sumA - columns[leaving]) | 0;
    sumB = (sumB - columns[leaving + 1]) | 0;
    squares = (squares - columns[leaving + 2]) | 0;
    products = (products - columns[leaving + 3]) | 0;
  }
  return total;
}
