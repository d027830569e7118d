import { clamp, smoothstep } from '../../base/numbers.ts';
import type { Random } from '../../base/random.ts';
import { GROUND_PAPER } from '../../corpus/masked-pages.ts';
import { boxBlur } from '../../image/blur.ts';
import { tonesOf } from '../../image/levels.ts';
import { Noise } from '../../image/noise.ts';
import { channelOf, clamped, copyOf, type Raster } from '../../image/raster.ts';

/** Lays a lifted ground over an RGB image of its size, in place: stronger or fainter than it was, and browner. */
export function layGround(image: Raster, ground: Raster, random: Random): void {
  const pixels = clamped(image.data);
  const [power, brown] = [random.logUniform(0.6, 1.7), random.uniform(0, 0.3)];
  const [red, green, blue] = tonesOf(image).paper;
  const grey = red === green && green === blue;
  for (let c = 0; c < 3; c++) {
    const exponent = power * (grey ? 1 : 1 + (c - 1) * brown);
    const factors = Float32Array.from({ length: 256 }, (_, level) => (level / GROUND_PAPER) ** exponent);
    for (let at = 0; at < pixels.length; at += 3) pixels[at + c] *= factors[ground.data[at + (grey ? 1 : c)]];
  }
}

/** A copy whose ink has paled all over, unevenly, by about the share `usual`, while the paper keeps its grain. `ink` is 255 on the strokes. */
export function paleInk(image: Raster, ink: Raster, usual: number, random: Random): Raster {
  const { width, height } = image;
  const paled = copyOf(image);
  const pixels = clamped(paled.data);
  const { paper } = tonesOf(image);
  const near = boxBlur(Float32Array.from(ink.data), width, 1.5);
  const [flow, flakes] = [new Noise(random, random.logUniform(12, 150)), new Noise(random, random.uniform(3, 8))];
  const [unevenness, flaking] = [random.uniform(0, 0.16), 0.16 * random.next() ** 2];
  const brown = paper[0] === paper[2] ? 0 : random.uniform(0, 0.12);
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      if (near[i] < 1) continue;
      const gone =
        clamp(usual + unevenness * flow.at(x, y) + flaking * flakes.at(x, y), 0, 0.8) * smoothstep(0, 40, near[i]);
      for (let c = 0; c < 3; c++) pixels[3 * i + c] += gone * (1 - c * brown) * (paper[c] - pixels[3 * i + c]);
    }
  }
  return paled;
}

/** A copy whose ink is evenly pale and brown, and a little blurred. */
export function softened(image: Raster, random: Random): Raster {
  const soft = copyOf(image);
  const pixels = clamped(soft.data);
  const { paper } = tonesOf(image);
  const [left, blur] = [random.uniform(0.35, 0.7), random.uniform(0, 0.9)];
  const brown = paper[0] === paper[2] ? 0 : random.uniform(0, 0.25);
  for (let c = 0; c < 3; c++) {
    const plane = boxBlur(new Float32Array(channelOf(image, c).data), image.width, blur);
    for (let i = 0; i < plane.length; i++)
      pixels[3 * i + c] = paper[c] + left * (1 + (c - 1) * brown) * (plane[i] - paper[c]);
  }
  return soft;
}

/** A copy with a sensor's noise, or the coarser, darker speckle of rough paper. Padding, where `inside` is 0, stays clear. */
export function grainy(image: Raster, inside: Raster | undefined, random: Random): Raster {
  const rough = copyOf(image);
  const pixels = clamped(rough.data);
  const noise = new Float32Array(image.width * image.height);
  for (let i = 0; i < noise.length; i++) noise[i] = random.next() - 0.5;
  const [size, deviation, specks] = [random.next() ** 2, random.logUniform(1.5, 10), 0.4 * random.next() ** 2];
  boxBlur(noise, image.width, size);
  const toUnit = (Math.sqrt(12) * (2 * size + 1) ** 2) / (1 + 2 * size * size);
  for (let i = 0; i < noise.length; i++) {
    const value = noise[i] * toUnit;
    const shade = (deviation * (value - specks * (value * value - 1)) * (inside?.data[i] ?? 255)) / 255;
    for (let c = 3 * i; c < 3 * i + 3; c++) pixels[c] += shade;
  }
  return rough;
}
