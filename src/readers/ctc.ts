import { mapInOrder } from '../base/concurrency.ts';
import { clamp, type FloatArray, roundUp, zeros } from '../base/numbers.ts';
import type { Runner } from '../engine/ops.ts';
import { inkRange, type Levels, levelsOf } from '../image/levels.ts';
import { insidePadding } from '../image/padding.ts';
import { paintOutside } from '../image/polygon.ts';
import { copyOf, LINE_HEIGHT, type Raster, toGrey } from '../image/raster.ts';
import { resize } from '../image/resize.ts';
import { straightened } from '../image/straighten.ts';
import { normalizeText } from '../text/arabic.ts';

/** A line is squeezed to this height at its working width, which leaves dense hands enough frames for their letters. */
export const READER_HEIGHT = 48;
/** Pixels for each frame of scores. */
export const FRAME_WIDTH = 4;
/** Blank pixels before and after the line. */
export const READER_MARGIN = 8;
/** Ink darker than the line's usual darkest counts up to this. */
export const MAX_INK = 1.25;

const LINES_A_TURN = 200;

/** Writes a grey line into a row of a batch: mirrored, so that Arabic runs with time, 0 on paper and 1 on ink. */
export function writeInk(grey: Raster, levels: Levels, target: Float32Array): void {
  const stride = target.length / READER_HEIGHT;
  const range = inkRange(levels);
  for (let y = 0; y < READER_HEIGHT; y++) {
    const end = y * stride + READER_MARGIN + grey.width - 1;
    for (let x = 0; x < grey.width; x++)
      target[end - x] = clamp((levels.paper - grey.data[y * grey.width + x]) / range, 0, MAX_INK);
  }
}

export function framesFor(width: number): number {
  return Math.ceil((width + 2 * READER_MARGIN) / FRAME_WIDTH);
}

/** The classes of a text's letters, or nothing if it is empty or cannot fit in `frames`. Class 0 is the blank. */
export function encodeLabels(text: string, alphabet: string, frames: number): number[] | undefined {
  const letters = [...alphabet];
  const labels = [...normalizeText(text)].map((letter) => letters.indexOf(letter) + 1).filter(Boolean);
  // A doubled letter needs a blank between its two frames.
  const needed = labels.length + labels.filter((label, i) => label === labels[i - 1]).length;
  return labels.length > 0 && needed <= frames ? labels : undefined;
}

/** The best class of each frame, with repeats merged and blanks dropped. */
function decodeScores({ data, shape }: FloatArray, alphabet: string): string {
  const [, classes, , frames] = shape;
  const letters = ['', ...alphabet];
  let text = '';
  for (let frame = 0, previous = 0; frame < frames; frame++) {
    let best = 0;
    for (let c = 1; c < classes; c++) if (data[c * frames + frame] > data[best * frames + frame]) best = c;
    if (best !== previous) text += letters[best];
    previous = best;
  }
  return text.replace(/ +/g, ' ').trim();
}

async function readerInput(line: Raster): Promise<FloatArray> {
  const whole = copyOf(toGrey(line));
  const inside = insidePadding(whole);
  if (inside) paintOutside(whole, inside, 255);
  const level = inside ? straightened(whole, inside) : whole;
  const grey = await resize(level, (level.width * LINE_HEIGHT) / level.height, READER_HEIGHT);
  const input = zeros(1, 1, READER_HEIGHT, roundUp(grey.width + 2 * READER_MARGIN, FRAME_WIDTH));
  writeInk(grey, levelsOf(grey), input.data);
  return input;
}

export async function readWithCtc(
  runner: Runner<'scores'>,
  alphabet: string,
  lines: readonly Raster[],
): Promise<string[]> {
  const texts: string[] = [];
  // Scaling and the network take turns, since ONNX Runtime's threads spin between lines and would starve libvips's.
  for (let start = 0; start < lines.length; start += LINES_A_TURN) {
    const inputs = await mapInOrder(lines.slice(start, start + LINES_A_TURN), 4, readerInput);
    for (const input of inputs) texts.push(decodeScores((await runner.run(input)).scores, alphabet));
  }
  return texts;
}
