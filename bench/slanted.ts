// Is a pale gloss kept, and show-through dropped, at every angle? A square of each page's writing is paled and turned,
// as it is and mirrored, and shown to the network as if the rest of the page had dark ink.
// Usage: node bench/slanted.ts [val|test] [MODEL...]
import { mean } from '../src/base/numbers.ts';
import { Random } from '../src/base/random.ts';
import { openDataset } from '../src/corpus/dataset.ts';
import { loadScans } from '../src/corpus/lines.ts';
import { tonesOf } from '../src/image/levels.ts';
import { boundsOf } from '../src/image/polygon.ts';
import { type Colour, crop, LINE_HEIGHT, type Raster } from '../src/image/raster.ts';
import { fromSharp, resize, toSharp } from '../src/image/resize.ts';
import { pageLineHeight } from '../src/page/scale.ts';
import { loadPredictor } from '../src/restore/restorer.ts';
import { strokesKept } from './strokes-kept.ts';
import { corpusPath } from './support.ts';

const ANGLES = [0, 45, 90, 135, 180, 225, 270, 315];
/** The share of the light that the paled ink takes, and its blur in pixels. */
const [CONTRAST, BLUR] = [0.3, 0.5];
/** The square that is judged, and one that holds it at any angle. */
const [SIDE, AROUND] = [192, 276];
/** Squares are turned at this many times the working scale, or the turning itself would blur all but right angles. */
const FINER = 3;

const [split = 'test', ...named] = process.argv.slice(2);

function middleOf(image: Raster, side: number, x = image.width / 2, y = image.height / 2): Raster {
  return crop(image, { left: Math.round(x - side / 2), top: Math.round(y - side / 2), width: side, height: side });
}

const squares: Raster[] = [];
const scans = (await openDataset([corpusPath('manuscripts')], 0)).filter((scan) => scan.split === split);
for await (const { image, lines } of loadScans(scans)) {
  const polygons = lines.flatMap(({ polygon }) => (polygon ? [polygon] : []));
  const scale = (FINER * LINE_HEIGHT) / (pageLineHeight(image, polygons) as number);
  const { left, top, width, height } = boundsOf(polygons[polygons.length >> 1]);
  const page = await resize(image, image.width * scale, image.height * scale);
  squares.push(middleOf(page, FINER * AROUND, scale * (left + width / 2), scale * (top + height / 2)));
}

async function paled(square: Raster, paper: Colour, angle: number, mirrored: boolean): Promise<Raster> {
  const faced = await fromSharp(toSharp(square).flop(mirrored));
  const fine = middleOf(await fromSharp(toSharp(faced).rotate(angle)), FINER * SIDE);
  const turned = await fromSharp(toSharp(await resize(fine, SIDE, SIDE)).blur({ sigma: BLUR, minAmplitude: 0.05 }));
  const [left, random] = [CONTRAST / tonesOf(square).contrast, new Random(angle)];
  const data = turned.data.map((level, at) =>
    Math.min(255, paper[at % 3] + left * (level - paper[at % 3]) + random.uniform(-2, 3)),
  );
  return { ...turned, data };
}

console.log(`% kept, on ${squares.length} pages, at ${ANGLES.join(', ')} degrees`);
for (const model of named.length ? named : ['compact', 'reading']) {
  const { predictor } = await loadPredictor({ model });
  for (const mirrored of [false, true]) {
    const row: number[] = [];
    for (const angle of ANGLES) {
      const shares: number[] = [];
      for (const square of squares) {
        const paper = tonesOf(square).paper;
        shares.push(await strokesKept(predictor, await paled(square, paper, angle, mirrored), paper, CONTRAST));
      }
      row.push(100 * mean(shares));
    }
    const cells = row.map((share) => share.toFixed(0).padStart(3)).join(' ');
    console.log(`${cells}  mean ${mean(row).toFixed(0)}  ${model}, ${mirrored ? 'mirrored' : 'as written'}`);
  }
}
