// Which dot-sized marks does restoring take from real pages, and which does it add? A count cannot tell a dot from a
// speck, so the darkest of each are drawn, before and after, on two sheets. With DATA, its lines are restored singly instead.
// Usage: node bench/marks.ts FOLDER_FOR_SHEETS [MODEL] [DATA]

import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { openDataset } from '../src/corpus/dataset.ts';
import { loadStrips } from '../src/corpus/lines.ts';
import { findImages } from '../src/formats/image-files.ts';
import { readRgb } from '../src/formats/picture.ts';
import { meanOver } from '../src/image/components.ts';
import { blankRaster, clipBox, crop, paste, type Raster } from '../src/image/raster.ts';
import { toSharp } from '../src/image/resize.ts';
import { cellsOf, forPixelsOf } from '../src/page/cells.ts';
import { findWrittenArea } from '../src/page/written-area.ts';
import { propose } from '../src/restore/propose.ts';
import { restoreImage } from '../src/restore/restore-image.ts';
import { loadPredictor } from '../src/restore/restorer.ts';
import { dotMarks, lineDarkness } from './dot-marks.ts';
import { corpusPath } from './support.ts';

/** A mark has this share of the ink's darkness. */
const FIRM = 0.35;
/** A sheet's pairs of pictures across and down, their side in pixels, and the most that one page may fill. */
const [ACROSS, DOWN, SIDE, FROM_A_PAGE] = [6, 9, 64, 3];

interface Compared {
  before: Raster;
  restored: Raster;
  /** Of each of the two. */
  darkness: Float32Array[];
}

interface Shown {
  darkness: number;
  pair: Raster[];
}

/** Each pixel's darkness within the written area, as a share of the ink's. */
function darknessOf(page: Raster, written: Float32Array): Float32Array {
  const [cells, contrast] = [cellsOf(page), findWrittenArea(page)?.contrast ?? 1];
  const darkness = new Float32Array(page.width * page.height);
  for (const [cell, ground] of cells.ground[1].entries()) {
    if (written[cell] < 0.9) continue;
    forPixelsOf(cell, cells, page, (i) => {
      darkness[i] = (1 - page.data[3 * i + 1] / ground) / contrast;
    });
  }
  return darkness;
}

function darkest(shown: Shown[], count: number): Shown[] {
  return shown.sort((a, b) => b.darkness - a.darkness).slice(0, count);
}

const [folder, model = 'compact', data] = process.argv.slice(2);
await mkdir(folder, { recursive: true });
const { predictor } = await loadPredictor({ model });

async function* pages(): AsyncGenerator<Compared> {
  for (const { path } of await findImages([corpusPath('untranscribed')])) {
    const { before, restored } = await propose(predictor, await readRgb(path), [], { as: 'pages' });
    const written = findWrittenArea(before)?.written;
    if (written) yield { before, restored, darkness: [before, restored].map((page) => darknessOf(page, written)) };
  }
}

async function* lines(): AsyncGenerator<Compared> {
  for (const { image: before } of await loadStrips(await openDataset([data], 0))) {
    const { restored } = await restoreImage(predictor, before, { as: 'lines' });
    yield { before, restored, darkness: [before, restored].map(lineDarkness) };
  }
}

const kinds = ['lost', 'added'].map((name) => ({ name, marks: 0, missing: 0, shown: [] as Shown[] }));
for await (const { before, restored, darkness } of data ? lines() : pages()) {
  for (const [side, kind] of kinds.entries()) {
    const { marks, missing } = dotMarks(darkness[side], darkness[1 - side], before.width, FIRM);
    kind.marks += marks.length;
    kind.missing += missing.length;
    const shown = missing.map((mark): Shown => {
      const [left, top] = [(mark[0] % before.width) - SIDE / 2, Math.floor(mark[0] / before.width) - SIDE / 2];
      const box = clipBox({ left, top, width: SIDE, height: SIDE }, before);
      return { darkness: meanOver(mark, darkness[side]), pair: [crop(before, box), crop(restored, box)] };
    });
    kind.shown.push(...darkest(shown, FROM_A_PAGE));
  }
}

for (const { name, missing, shown } of kinds) {
  const sheet = blankRaster(ACROSS * (2 * SIDE + 3), DOWN * (SIDE + 3), 3, 255);
  for (const [n, { pair }] of darkest(shown, ACROSS * DOWN).entries())
    for (const [side, image] of pair.entries())
      paste(sheet, image, (n % ACROSS) * (2 * SIDE + 3) + side * SIDE, Math.floor(n / ACROSS) * (SIDE + 3));
  await toSharp(sheet)
    .resize(2 * sheet.width)
    .toFile(join(folder, `${name}.png`));
  console.log(`${missing} ${name}, of ${kinds[0].marks} dot-sized marks`);
}
