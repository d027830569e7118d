import { win32 } from 'node:path';
import { naming, TarmimError } from '../base/errors.ts';
import { readText, stemOf } from '../base/files.ts';
import { Random } from '../base/random.ts';
import { findBlankWindows } from '../corpus/blank-paper.ts';
import type { Scan } from '../corpus/dataset.ts';
import { chooseInk, layOnPaper, makePaper } from '../corpus/lay-on-paper.ts';
import { cutLine, loadScans, type Strip } from '../corpus/lines.ts';
import { isImageName } from '../formats/image-files.ts';
import { isBilevel } from '../image/levels.ts';
import { crop, LINE_HEIGHT, type Raster, toGrey } from '../image/raster.ts';
import { toStrip } from '../image/resize.ts';

const BLANKS_PER_PAGE = 8;
const MAX_REAL_BLANKS = 200;
const MADE_BLANKS = 10;

export interface TestSet {
  /** At the working height, to be damaged. */
  sound: Strip[];
  /** At the scan's own size, as a user would restore them. */
  damaged: Strip[];
  /** Blank windows of the pages, and some made sheets. */
  blanks: Raster[];
}

async function readStems(path: string): Promise<Set<string>> {
  const names = (await naming(path, () => readText(path))).split(/[\r\n]+/).map((line) => win32.basename(line.trim()));
  return new Set(names.filter(Boolean).map((name) => (isImageName(name) ? stemOf(name) : name).normalize()));
}

/** Black on pure white has no paper to damage, so it is given some. */
function onPaper(strip: Raster, random: Random): Raster {
  return layOnPaper(toGrey(strip), makePaper(strip.width, strip.height, random), chooseInk(random), random);
}

/** With `damagedList`, its lines are the really damaged ones; other lines of a damaged manuscript are then left out. */
export async function loadTestSet(scans: Scan[], seed: number, damagedList?: string): Promise<TestSet> {
  const listed = damagedList === undefined ? undefined : await readStems(damagedList);
  const random = new Random(seed, 'blanks');
  const set: TestSet = { sound: [], damaged: [], blanks: [] };
  for await (const { scan, image, lines } of loadScans(scans)) {
    for (const { stem, text, polygon } of lines) {
      const line = {
        stem,
        text,
        manuscript: scan.manuscript,
        damaged: listed ? listed.has(stem.normalize()) : scan.damaged,
      };
      const cut = cutLine(image, polygon);
      if (line.damaged) set.damaged.push({ ...line, image: cut });
      else if (!scan.damaged) {
        const strip = await toStrip(cut);
        set.sound.push({
          ...line,
          image: isBilevel(cut) ? onPaper(strip, new Random(seed, 'paper', scan.manuscript, stem)) : strip,
        });
      }
    }
    if (!scan.layout || set.blanks.length >= MAX_REAL_BLANKS) continue;
    set.blanks.push(
      ...random
        .shuffled(findBlankWindows(image))
        .slice(0, BLANKS_PER_PAGE)
        .map((box) => crop(image, box)),
    );
  }
  for (let i = 0; i < MADE_BLANKS; i++) set.blanks.push(makePaper(256, LINE_HEIGHT, random));
  for (const { stem } of set.damaged) listed?.delete(stem.normalize());
  if (listed?.size)
    throw new TarmimError(
      `${damagedList}: ${listed.size} of its lines are not in this split, such as ${[...listed][0]}`,
    );
  return set;
}
