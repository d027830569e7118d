import type { Random } from '../../base/random.ts';
import { isPlainWriting, liftInk } from '../../corpus/lift-ink.ts';
import { componentsOf } from '../../image/components.ts';
import { inverted, LINE_HEIGHT, type Raster } from '../../image/raster.ts';
import { type CleanSample, type CleanSamples, finish } from './clean-samples.ts';

const MAX_TRIES = 6;
/** Of the lifted ink, the share of which only a few marks are left; and the most pixels of such a mark. */
const [LONE_SHARE, LONE_AREA] = [0.5, 250];

/** Leaves a few small marks, in place. A numeral or a catchword stands alone, and would otherwise pass for a speck. */
function thinOut({ width, data }: Raster, random: Random): void {
  const share = random.uniform(0.08, 0.4);
  for (const mark of componentsOf(data, width))
    if (mark.length > LONE_AREA || !random.chance(share)) for (const i of mark) data[i] = 0;
}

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
    if (sample.inside || random.chance(0.5)) return sample;
    const ink = liftInk(sample.image);
    if (random.chance(LONE_SHARE)) thinOut(ink, random);
    return { ...sample, ...samples.onPaper(inverted(ink), sample.lineHeight, random) };
  }
  return samples.blank(width, height, random);
}
