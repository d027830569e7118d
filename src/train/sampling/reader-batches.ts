import { TarmimError } from '../../base/errors.ts';
import { clamp, type FloatArray, roundUp, zeros } from '../../base/numbers.ts';
import { Random } from '../../base/random.ts';
import type { LineSource, Pack, PackedLine } from '../../corpus/pack.ts';
import type { PixelStore } from '../../corpus/store.ts';
import { boxBlur } from '../../image/blur.ts';
import { levelsOf } from '../../image/levels.ts';
import { Noise } from '../../image/noise.ts';
import { insidePadding } from '../../image/padding.ts';
import { paintOutside, polygonMask } from '../../image/polygon.ts';
import { type Raster, toGrey, wholeOf } from '../../image/raster.ts';
import { straightened } from '../../image/straighten.ts';
import { warp } from '../../image/warp.ts';
import {
  encodeLabels,
  FRAME_WIDTH,
  framesFor,
  MAX_INK,
  READER_HEIGHT,
  READER_MARGIN,
  writeInk,
} from '../../readers/ctc.ts';
import { type ReaderRecipe, reuseOf } from '../recipe.ts';
import { Balanced, linesOfLikeWidth, workingWidth } from './choosing.ts';
import { handWarp } from './handwarp.ts';

export interface ReaderBatch {
  ink: FloatArray;
  labels: number[][];
  frames: number[];
}

/** Print is wider for its height than handwriting is; this narrows it. */
const PACE: Record<LineSource, number> = { written: 1, printed: 0.75, rendered: 0.85 };

function drawLine(store: PixelStore, line: PackedLine, width: number, random: Random): Raster {
  const grey = toGrey(store.read(line.sheet, line.box));
  const inside = line.polygon ? random.chance(0.7) && polygonMask(line.polygon, line.box) : insidePadding(grey);
  if (inside) paintOutside(grey, inside, 255);
  const looseness = line.source === 'written' ? random.uniform(0.2, 1) : random.uniform(0.5, 1.3);
  // A critic is shown its lines as they lie.
  const shown = inside && random.chance(0.8) ? straightened(grey, inside) : grey;
  return warp(shown, handWarp(wholeOf(shown), width, READER_HEIGHT, looseness, random), 255);
}

/** The feet of the line above and the heads of the line below, which a crop often holds. */
function addNeighbours(line: Raster, random: Random): void {
  const own = line.data.slice();
  for (const direction of [-1, 1]) {
    const rows = direction * Math.round(READER_HEIGHT * random.uniform(0.55, 0.95));
    const shift = rows * line.width + random.integer(0, line.width - 1);
    for (let i = Math.max(0, shift); i < Math.min(own.length, own.length + shift); i++) {
      line.data[i] = Math.min(line.data[i], own[i - shift]);
    }
  }
}

/** Varies the pen, the ink and the scan. None of it is the damage that a restorer is scored on. */
function varyInk(ink: Float32Array, random: Random): void {
  const width = ink.length / READER_HEIGHT;
  if (random.chance(0.6)) boxBlur(ink, width, random.uniform(0.1, 0.8));
  // Raising the floor thins a blurred stroke; raising the gain thickens it.
  const floor = random.chance(0.35) ? random.uniform(0, 0.3) : 0;
  const gain = random.logUniform(0.8, 1.7) / (1 - floor);
  const ceiling = random.uniform(0.85, MAX_INK);
  const flow = new Noise(random, random.logUniform(6, 60));
  const [unevenness, grain, haze] = [random.uniform(0, 0.16), random.uniform(0, 0.14), random.uniform(0, 0.05)];
  for (let y = 0, i = 0; y < READER_HEIGHT; y++) {
    for (let x = 0; x < width; x++, i++) {
      const wave = flow.at(x, y);
      const stroke = clamp((ink[i] - floor) * gain, 0, ceiling) * (1 + unevenness * wave);
      ink[i] = clamp(stroke + haze * wave + grain * (random.next() - 0.5), 0, MAX_INK);
    }
  }
}

/** Returns a function from a step to its batch. */
export function readerBatches(pack: Pack, store: PixelStore, recipe: ReaderRecipe): (step: number) => ReaderBatch {
  const { alphabet } = recipe.architecture;
  const usable = pack.lines.filter((line) => encodeLabels(line.text, alphabet, framesFor(workingWidth(line))));
  if (usable.length === 0) throw new TarmimError('a reader needs transcribed lines, and the train split has none');
  const from = (source: LineSource): Balanced<PackedLine> =>
    new Balanced(usable.filter((line) => line.source === source));
  const sources = { written: from('written'), printed: from('printed'), rendered: from('rendered') };

  return (step) => {
    const [first, last] = recipe.writtenShare;
    const written = clamp(
      first + ((last - first) * (step - (step % 8)) * reuseOf(recipe)) / recipe.steps,
      0.001,
      0.999,
    );
    const shares = {
      written: sources.written.share(written),
      printed: sources.printed.share(0.12 * (1 - written)),
      rendered: sources.rendered.share(0.88 * (1 - written)),
    };
    const lines = linesOfLikeWidth(recipe.seed, step, recipe.batch, (random) =>
      sources[random.weighted(shares)].draw(random),
    );
    const random = new Random(recipe.seed, 'reader', step);
    const labels = lines.map((line) => encodeLabels(line.text, alphabet, Number.POSITIVE_INFINITY) as number[]);
    const pace = random.logUniform(0.8, 1.2);
    // Every line is drawn out to about the batch's middle width, which costs no padding and varies the pace.
    const middle = pace * workingWidth(lines[lines.length >> 1]) * 0.9;
    const widths = lines.map((line, i) => {
      const own = workingWidth(line) * PACE[line.source];
      return Math.round(Math.max(clamp(middle, 0.7 * own, 1.3 * own), 1.3 * FRAME_WIDTH * labels[i].length));
    });
    const ink = zeros(lines.length, 1, READER_HEIGHT, roundUp(Math.max(...widths) + 2 * READER_MARGIN, 32));
    const size = ink.data.length / lines.length;
    for (const [i, line] of lines.entries()) {
      const grey = drawLine(store, line, widths[i], random);
      if (line.source !== 'written' && random.chance(0.4)) addNeighbours(grey, random);
      const row = ink.data.subarray(i * size, (i + 1) * size);
      writeInk(grey, line.source === 'written' ? levelsOf(grey) : { paper: 255, ink: 0 }, row);
      varyInk(row, random);
    }
    return { ink, labels, frames: widths.map(framesFor) };
  };
}
