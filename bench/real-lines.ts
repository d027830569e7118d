// Two questions of real lines. How much of the gain on real damage is left when each line is cut in many ways, so that
// the reader's luck evens out? And do the dots of real hands survive on clean lines?
// Usage: node bench/real-lines.ts DATA [val|test] [MODEL...]
import { mapInOrder, range } from '../src/base/concurrency.ts';
import { sum } from '../src/base/numbers.ts';
import { openDataset } from '../src/corpus/dataset.ts';
import type { Strip } from '../src/corpus/lines.ts';
import { difference, figureOf, type Share } from '../src/evaluate/difference.ts';
import type { Method } from '../src/evaluate/harm.ts';
import { loadTestSet } from '../src/evaluate/test-set.ts';
import { blankRaster, LINE_HEIGHT, paste, type Raster } from '../src/image/raster.ts';
import { loadReader } from '../src/readers/open-reader.ts';
import { restoreImage } from '../src/restore/restore-image.ts';
import { loadPredictor } from '../src/restore/restorer.ts';
import { normalizeText } from '../src/text/arabic.ts';
import { characterErrors } from '../src/text/edits.ts';
import { dotMarks, lineDarkness } from './dot-marks.ts';

/** A line is cut with each of this many margins at its left, and as many above it. */
const MARGINS = 4;
const CUTS = [...range(0, MARGINS ** 2)];

const [data, split = 'test', ...named] = process.argv.slice(2);
const scans = (await openDataset([data], 0)).filter((scan) => scan.split === split);
const [{ damaged, sound }, reader] = [await loadTestSet(scans, 0), await loadReader()];

function cutsOf(line: Raster): Raster[] {
  return CUTS.map((i) => {
    const [left, top] = [Math.round(((i % MARGINS) * line.height) / LINE_HEIGHT), Math.floor(i / MARGINS)];
    const cut = blankRaster(line.width + left, line.height + top, 3, 255);
    paste(cut, line, left, top);
    return cut;
  });
}

/** For each line, the errors of each of its cuts. */
function errorsWith(method: Method): Promise<Share[][]> {
  return mapInOrder(damaged, 1, async ({ image, text }: Strip) => {
    const texts = await reader.read(await mapInOrder(cutsOf(image), 1, method));
    const counts = texts.map((read) => characterErrors(normalizeText(text), normalizeText(read)));
    return counts.map(({ edits, length }) => ({ total: 100 * edits, weight: length }));
  });
}

function pooled(shares: Share[]): Share {
  return { total: sum(shares.map(({ total }) => total)), weight: sum(shares.map(({ weight }) => weight)) };
}

const untouched = await errorsWith(async (line) => line);
const rate = figureOf(untouched.flat());
console.log(`${damaged.length} damaged lines, ${CUTS.length} cuts each: untouched CER ${rate.toFixed(2)}`);
for (const model of named.length ? named : ['compact', 'reading']) {
  const { predictor } = await loadPredictor({ model });
  const method: Method = async (line) => (await restoreImage(predictor, line)).restored;
  const errors = await errorsWith(method);
  const { value, low, high } = difference(untouched.map(pooled), errors.map(pooled), 'lower', 0);
  const byCut = CUTS.map(
    (i) => 100 * (1 - figureOf(errors.map((cuts) => cuts[i])) / figureOf(untouched.map((cuts) => cuts[i]))),
  );
  const [removed, least, most] = [value, high, low].map((change) => ((-100 * change) / rate).toFixed(1));
  console.log(
    `${model}: ${removed}% [${least}, ${most}] of errors removed; ` +
      `single cuts from ${Math.min(...byCut).toFixed(1)} to ${Math.max(...byCut).toFixed(1)}`,
  );
  const counts = await mapInOrder(sound, 1, async ({ image }) => {
    const [before, after] = [image, await method(image)].map(lineDarkness);
    const { marks, missing } = dotMarks(before, after, image.width, 0.5);
    return [marks.length, missing.length, dotMarks(after, before, image.width, 0.5).missing.length];
  });
  const [marks, lost, added] = [0, 1, 2].map((i) => sum(counts.map((own) => own[i])));
  console.log(`  of ${marks} dot-sized marks on ${sound.length} clean lines, ${lost} lost and ${added} added`);
}
