import type { Random } from '../../base/random.js';
import { isPlainWriting, liftInk } from '../../corpus/lift-ink.js';
import { inverted, LINE_HEIGHT } from '../../image/raster.js';
import { type CleanSample, type CleanSamples, finish } from './clean-samples.js';

const MAX_TRIES = 6;

/** A window whose ink can be told exactly: of a masked page, or of plain writing, as it is or laid on other paper. */
export function knownWindow(samples: CleanSamples, width: number, height: number, random: Random): CleanSample {
  const { sources } = samples;
  if (random.chance(sources.masked.share(0.16))) {
    const { sheet, ink } = sources.masked.draw(random);
    const [image, strokes] = sources.anyWindow([sheet, ink], width, height, random);
    return { ...finish(image, LINE_HEIGHT, random), ink: strokes };
  }
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const sample = samples.window(width, height, random);
    if (sample.ink) return sample;
    if (!isPlainWriting(sample.image)) continue;
    if (sample.inside || random.chance(0.6)) return sample;
    return { ...sample, ...samples.onPaper(inverted(liftInk(sample.image)), sample.lineHeight, random) };
  }
  return samples.blank(width, height, random);
}
