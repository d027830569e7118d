// Is plain writing kept, whatever the hand? Lines are cut from every untranscribed page, paled, and shown to the network
// as if the rest of their page were still dark. Mirrored, they stand for a hand that leans the other way.
// Usage: node bench/hands.ts [MODEL...]
import { mean } from '../src/base/numbers.ts';
import { findImages } from '../src/formats/image-files.ts';
import { readRgb } from '../src/formats/picture.ts';
import { tonesOf } from '../src/image/levels.ts';
import { boundsOf } from '../src/image/polygon.ts';
import { clipBox, crop, growBox, LINE_HEIGHT, type Raster } from '../src/image/raster.ts';
import { resize, toStrip } from '../src/image/resize.ts';
import { mirrored } from '../src/image/turn.ts';
import { readingStretch } from '../src/nets/reading.ts';
import { findLines } from '../src/page/find-lines.ts';
import { pageLineHeight } from '../src/page/scale.ts';
import { findWrittenArea } from '../src/page/written-area.ts';
import type { Predictor } from '../src/restore/predictor.ts';
import { loadPredictor } from '../src/restore/restorer.ts';
import { strokesKept } from './strokes-kept.ts';
import { corpusPath } from './support.ts';

/** The share of its darkness that the ink keeps. */
const STRENGTHS = [1, 0.7, 0.4];
const LINES_A_PAGE = 4;
/** A line that keeps less of its strokes has lost words. */
const MAIMED = 0.7;

async function linesOf(path: string): Promise<Raster[]> {
  const scan = await readRgb(path);
  const scale = LINE_HEIGHT / (pageLineHeight(scan) ?? LINE_HEIGHT);
  const page = await resize(scan, scan.width * scale, scan.height * scale);
  const area = findWrittenArea(page);
  const boxes = (area ? findLines(area) : []).map(boundsOf).filter(({ width, height }) => width > 3 * height);
  const every = Math.ceil(boxes.length / LINES_A_PAGE);
  const chosen = boxes.filter((_, i) => i % every === every >> 1);
  return Promise.all(chosen.map((box) => toStrip(crop(page, clipBox(growBox(box, 0, 0.1 * box.height), page)))));
}

function kept(predictor: Predictor, line: Raster, strength: number): Promise<number> {
  const { paper, contrast } = tonesOf(line);
  const paled = { ...line, data: line.data.map((level, at) => paper[at % 3] + strength * (level - paper[at % 3])) };
  return strokesKept(predictor, paled, paper, strength * contrast, predictor.reading ? readingStretch(contrast) : 1);
}

const lines: Raster[] = [];
for (const { path } of await findImages([corpusPath('untranscribed')])) lines.push(...(await linesOf(path)));

console.log(`% kept (lines under ${100 * MAIMED}%) of ${lines.length} lines, at strengths ${STRENGTHS.join(', ')}`);
for (const model of process.argv.length > 2 ? process.argv.slice(2) : ['compact', 'reading']) {
  const { predictor } = await loadPredictor({ model });
  for (const [name, shown] of Object.entries({ 'as written': lines, mirrored: lines.map(mirrored) })) {
    const cells: string[] = [];
    for (const strength of STRENGTHS) {
      const shares: number[] = [];
      for (const line of shown) shares.push(await kept(predictor, line, strength));
      cells.push(`${(100 * mean(shares)).toFixed(1)} (${shares.filter((share) => share < MAIMED).length})`.padEnd(12));
    }
    console.log(`${cells.join('')}${model}, ${name}`);
  }
}
