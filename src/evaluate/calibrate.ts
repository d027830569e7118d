import { basename, dirname, join } from 'node:path';
import { TarmimError } from '../base/errors.ts';
import { stemOf } from '../base/files.ts';
import { quantile, sum } from '../base/numbers.ts';
import { Random } from '../base/random.ts';
import { openDataset, type Scan } from '../corpus/dataset.ts';
import { loadScan } from '../corpus/lines.ts';
import { BLEMISH_KINDS, findBlemishes, type PageBlemishes } from '../damage/blemishes.ts';
import { applyDamage } from '../damage/damage.ts';
import { coverageOf, fitProfile } from '../damage/fit-profile.ts';
import type { DamageProfile } from '../damage/profiles.ts';
import { OutputFolder } from '../formats/output-folder.ts';
import { clipBox, crop, LINE_HEIGHT, type Raster } from '../image/raster.ts';
import { resize } from '../image/resize.ts';
import { pageLineHeight } from '../page/scale.ts';
import { findWrittenArea, type WrittenArea } from '../page/written-area.ts';
import { calibrationHtml, type Specimen } from './calibration-report.ts';

export interface CalibrateOptions {
  seed?: number;
  onProgress?: (done: number, total: number) => void;
  onNotice?: (notice: string) => void;
}

export interface Calibration {
  profile: DamageProfile;
  /** The profile's file, and the report's. */
  outputs: string[];
}

export interface Measured extends PageBlemishes {
  scan: Scan;
  specimens: Specimen[];
}

/** Of each condition; more would not move the ranges. */
const MAX_SCANS = 300;
const SYNTHETIC_PAGES = 12;
const SPECIMEN = { width: 256, height: 128 };

async function survey(scan: Scan): Promise<{ page: Raster; area: WrittenArea } | undefined> {
  const { image, lines } = await loadScan(scan);
  const polygons = lines.flatMap(({ polygon }) => (polygon ? [polygon] : []));
  const height = lines.length > polygons.length ? image.height : pageLineHeight(image, polygons);
  if (!height) return undefined;
  const scale = Math.min(2, LINE_HEIGHT / height);
  const page = await resize(image, image.width * scale, image.height * scale);
  const area = findWrittenArea(page);
  return area && { page, area };
}

async function measure(scan: Scan, page: Raster, area: WrittenArea): Promise<Measured> {
  const found = await findBlemishes(page, area);
  const specimens = BLEMISH_KINDS.flatMap((kind) =>
    found.blemishes
      .filter((blemish) => blemish.kind === kind)
      .sort((a, b) => b.contrast * Math.min(b.size, 30) - a.contrast * Math.min(a.size, 30))
      .slice(0, 1)
      .map(({ x, y }) => {
        const box = { left: x - SPECIMEN.width / 2, top: y - SPECIMEN.height / 2, ...SPECIMEN };
        return { kind, image: crop(page, clipBox(box, page)) };
      }),
  );
  return { ...found, scan, specimens };
}

/** By `books.csv`, or where that does not give both conditions, the more blemished half against the other. */
function byCondition(pages: Measured[], notify?: (notice: string) => void): [damaged: Measured[], clean: Measured[]] {
  const marred = (page: Measured): number => sum(BLEMISH_KINDS.map((kind) => coverageOf([page], kind)));
  const listed = new Set(pages.map(({ scan }) => scan.damaged)).size === 2;
  if (!listed)
    notify?.('No books.csv gives both conditions, so the more blemished half of the pages counts as damaged.');
  const middle = quantile(pages.map(marred), 0.5);
  const isDamaged = (page: Measured): boolean => (listed ? page.scan.damaged : marred(page) >= middle);
  return [pages.filter(isDamaged), pages.filter((page) => !isDamaged(page))];
}

/**
 * Measures the damage of the data's damaged pages against its clean ones, never those of `test`, and writes
 * `profile.json` and `report.html` into the folder `out`. If `out` ends in `.json`, it is the profile's own name.
 */
export async function calibrate(
  data: readonly string[],
  out: string,
  options: CalibrateOptions = {},
): Promise<Calibration> {
  const { seed = 0, onProgress, onNotice } = options;
  const random = new Random(seed, 'calibrate');
  const all = random.shuffled((await openDataset(data, seed, out)).filter(({ split }) => split !== 'test'));
  const scans = [true, false].flatMap((damaged) => all.filter((scan) => scan.damaged === damaged).slice(0, MAX_SCANS));
  const [home, ...names] = out.endsWith('.json')
    ? [dirname(out), basename(out), `${stemOf(out)}.html`]
    : [out, 'profile.json', 'report.html'];
  const outputs = names.map((name) => join(home, name));
  const folder = await OutputFolder.open(home, 'calibrate');
  for (const path of outputs) await folder.check(path);

  const pages: Measured[] = [];
  for (const [done, scan] of scans.entries()) {
    const found = await survey(scan);
    const measured = found && (await measure(scan, found.page, found.area));
    if (measured?.squares) pages.push(measured);
    onProgress?.(done + 1, scans.length);
  }
  if (pages.length < 2)
    throw new TarmimError(
      `expected two or more written pages outside the test split of ${data.join(', ')}, got ${pages.length}`,
    );
  const [damaged, clean] = byCondition(pages, onNotice);
  const profile = fitProfile(damaged, clean);

  const synthetic: Measured[] = [];
  for (const { scan } of clean.slice(0, SYNTHETIC_PAGES)) {
    const { page, area } = (await survey(scan)) as NonNullable<Awaited<ReturnType<typeof survey>>>;
    const { image } = applyDamage(page, { profile, lineHeight: LINE_HEIGHT, verso: () => page }, random);
    synthetic.push(await measure(scan, image, area));
  }
  await folder.write(outputs[0], `${JSON.stringify(profile, null, 2)}\n`);
  await folder.write(outputs[1], await calibrationHtml({ clean, real: damaged, synthetic }));
  return { profile, outputs };
}
