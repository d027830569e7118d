import type { Random } from '../base/random.ts';
import { Noise } from '../image/noise.ts';
import { blankRaster, type Colour, clamped, type Raster } from '../image/raster.ts';

/** A plain sheet with some clouding and grain. */
export function makePaper(width: number, height: number, random: Random): Raster {
  const sheet = blankRaster(width, height, 3);
  const pixels = clamped(sheet.data);
  const [level, yellow, grain] = [random.uniform(185, 240), random.uniform(0.03, 0.24), random.uniform(2, 9)];
  const colour = [level, level * (1 - 0.4 * yellow), level * (1 - yellow)];
  const clouds = new Noise(random, random.uniform(20, 60));
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const shade = 2 * clouds.at(x, y) + grain * (random.next() - 0.5);
      for (let c = 0; c < 3; c++) pixels[at++] = colour[c] + shade;
    }
  }
  return sheet;
}

/** The share of the paper's light that an ink lets through: from carbon black to iron-gall brown. */
export function chooseInk(random: Random): Colour {
  const [level, brown] = [random.uniform(0.08, 0.35), random.uniform(0, 0.4)];
  return [level * (1 + brown), level, level * (1 - brown)];
}

/** The same of a coloured ink. */
export function chooseRubric(random: Random): Colour {
  const hue = random.weighted({ red: 0.45, gold: 0.3, blueOrGreen: 0.25 });
  if (hue === 'red') {
    const green = random.uniform(0.25, 0.6);
    return [random.uniform(0.75, 1), green, green * random.uniform(0.8, 1.1)];
  }
  if (hue === 'gold') {
    const green = random.uniform(0.55, 0.8);
    return [green + random.uniform(0.05, 0.18), green, green * random.uniform(0.3, 0.65)];
  }
  const red = random.uniform(0.05, 0.4);
  return [red, red + random.uniform(0.08, 0.35), red + random.uniform(0.1, 0.55)];
}

/** Writes black-on-white `writing`, one channel, onto RGB paper of its size, in place. The pen's flow varies a little. */
export function layOnPaper(writing: Raster, paper: Raster, ink: Colour, random: Random): Raster {
  const pixels = clamped(paper.data);
  const flow = new Noise(random, random.logUniform(5, 30));
  const unevenness = random.uniform(0.01, 0.07);
  for (let y = 0, i = 0; y < paper.height; y++) {
    for (let x = 0; x < paper.width; x++, i++) {
      if (writing.data[i] === 255) continue;
      const amount = (1 - writing.data[i] / 255) * (1 + unevenness * flow.at(x, y));
      for (let c = 0; c < 3; c++) pixels[3 * i + c] *= 1 - amount * (1 - ink[c]);
    }
  }
  return paper;
}
