import type { Raster } from './raster.ts';

/** So that an untouched line does not make a mean infinite. */
const PSNR_CAP = 60;

/** In dB, over all channels of two 8-bit images of one size. */
export function psnr(reference: Raster, image: Raster): number {
  const [a, b] = [reference.data, image.data];
  let squares = 0;
  for (let i = 0; i < a.length; i++) squares += (a[i] - b[i]) * (a[i] - b[i]);
  return Math.min(PSNR_CAP, 10 * Math.log10((255 * 255 * a.length) / squares));
}
