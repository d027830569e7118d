import { componentsOf, meanOver } from '../image/components.ts';
import type { Tones } from '../image/levels.ts';
import { evenField } from '../image/planes.ts';
import type { Raster } from '../image/raster.ts';
import { READING_PAPER } from '../nets/reading.ts';
import { pigmentOf } from '../page/pigment.ts';
import { erasedMarks, giveBack } from './erased-marks.ts';
import type { Prediction } from './predictor.ts';

/** A mark of fewer pixels could be a dot, or one stroke of a letter. */
const SMALL = 120;
/** The network was not sure of a mark if it left this share of its darkness. */
const UNSURE = 0.3;
const ERASED = 1;

/**
 * Gives back, in place, what the network took for a hole or a blot in a single line, if it may be writing: it is small,
 * coloured, or only half removed, as the head of a Kufic letter is. A line has no fellows to judge such a mark by.
 */
export function keepLineMarks(
  before: Raster,
  prediction: Prediction,
  { paper, contrast }: Tones,
  reading: boolean,
): void {
  const { restored, lost } = prediction;
  if (!lost.data.includes(255)) return;
  const paperAfter = reading ? READING_PAPER : paper;
  const setting = { ground: evenField(paper), contrast, paperAfter };
  const mayBeWriting = (mark: number[]): boolean => {
    if (mark.length < SMALL) return true;
    const [red, green, blue] = paper.map((level, c) => meanOver(mark, before.data, 3, c) / level);
    const left = 1 - meanOver(mark, restored.data, 3, 1) / paperAfter[1];
    return left > UNSURE * (1 - green) || pigmentOf(red, green, blue) > 0;
  };
  // The pieces of one hole are judged together, since a piece that came back alone would pass for a dot.
  const pieces = lost.data.slice();
  for (const i of erasedMarks(before, prediction, setting).flat()) pieces[i] = ERASED;
  const marks = componentsOf(pieces, before.width)
    .filter((hole) => hole.some((i) => lost.data[i]))
    .map((hole) => hole.filter((i) => pieces[i] === ERASED));
  giveBack(marks.filter(mayBeWriting), before, prediction, setting);
}
