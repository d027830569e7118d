import { boxBlur } from '../image/blur.ts';
import type { Raster } from '../image/raster.ts';

/** Says for each pixel of a grey image whether it is ink. */
export type Threshold = (grey: Raster) => (i: number) => boolean;

/** The level that parts the histogram with the greatest variance between its two classes. */
export const otsu: Threshold = ({ data }) => {
  const counts = new Float64Array(256);
  for (let i = 0; i < data.length; i++) counts[data[i]]++;
  const total = counts.reduce((sum, count, level) => sum + count * level, 0);
  let [dark, darkTotal, best, threshold] = [0, 0, 0, -1];
  for (let level = 0; level < 255; level++) {
    dark += counts[level];
    darkTotal += counts[level] * level;
    const light = data.length - dark;
    const between = dark && light && dark * light * (darkTotal / dark - (total - darkTotal) / light) ** 2;
    if (between > best) [best, threshold] = [between, level];
  }
  return (i) => data[i] <= threshold;
};

const [WINDOW, K, RANGE] = [51, 0.2, 127.5];

/** Ink is below mean × (1 + k (deviation / range − 1)) of the window around it. */
export const sauvola: Threshold = ({ width, data }) => {
  const levels = new Float32Array(data);
  const squares = boxBlur(
    levels.map((level) => level * level),
    width,
    WINDOW >> 1,
  );
  const means = boxBlur(levels, width, WINDOW >> 1);
  return (i) => data[i] <= means[i] * (1 + K * (Math.sqrt(Math.max(0, squares[i] - means[i] ** 2)) / RANGE - 1));
};

/** The harmonic mean of precision and recall against a mask that is 255 on ink, as a percentage. */
export function fMeasure(isInk: (i: number) => boolean, { data }: Raster): number {
  let [both, either] = [0, 0];
  for (let i = 0; i < data.length; i++) {
    const found = Number(isInk(i));
    const marked = data[i] >> 7;
    both += found & marked;
    either += found + marked;
  }
  return either ? (200 * both) / either : 100;
}
