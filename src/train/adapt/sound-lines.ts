import { messageOf, TarmimError } from '../../base/errors.ts';
import { stemOf } from '../../base/files.ts';
import { quantile } from '../../base/numbers.ts';
import type { Random } from '../../base/random.ts';
import { listBook } from '../../book/list-pages.ts';
import type { PageSource } from '../../book/source.ts';
import type { Workshop } from '../../book/workshop.ts';
import { manuscriptOf, transcriptionOf } from '../../corpus/dataset.ts';
import { cutLine } from '../../corpus/lines.ts';
import { pageNameOf } from '../../evaluate/adapted-pages.ts';
import { isImageName } from '../../formats/image-files.ts';
import type { Raster } from '../../image/raster.ts';
import { resize } from '../../image/resize.ts';
import { linesOf, reportPage } from '../../restore/page-report.ts';

/** Ten minutes of training cannot use more, and reading more would only take from them. */
const MAX_LINES = 1200;
const MAX_LINE_HEIGHT = 96;
/** A line is sound if the model changes it by less than the book's middle line, or by less than the first of these percentages; never if by more than the second. */
const [SURELY_SOUND, SURELY_DAMAGED] = [2, 12];

export interface BookLine {
  image: Raster;
  text: string;
  /** Ink that the starting model adds and removes, as a percentage. */
  change: number;
  origin: { manuscript: string; page: string; sha256: string };
}

async function linesOfPage(workshop: Workshop, source: PageSource, model: string): Promise<BookLine[]> {
  const page = await workshop.gather({ source, options: { look: 'faithful', models: { faithful: model } } });
  const { picture, scan, listed } = await workshop.decode(page);
  if (picture.restoration) throw new TarmimError('it is a restoration, not a scan');
  const proposal = await page.restorer.propose(scan, listed, {});
  const lines = linesOf(proposal, listed);
  const report = reportPage(scan, proposal, proposal.restored, lines);
  const { place, name, stem } = source;
  const loose =
    'path' in place && place.entry === undefined && isImageName(name) && !source.page ? place.path : undefined;
  const manuscript = loose ? manuscriptOf(loose) : stemOf('path' in place ? place.path : name).replace(/_\d{4}$/, '');
  const origin = { manuscript, page: pageNameOf(loose ?? `${stem}.png`), sha256: page.hash };
  const own = proposal.kind === 'line' && loose ? await transcriptionOf(loose) : undefined;
  const scale = Math.min(1, MAX_LINE_HEIGHT / proposal.lineHeight);
  const found: BookLine[] = [];
  for (const [i, { polygon, text = own ?? '' }] of lines.entries()) {
    const { inkAdded = 0, inkRemoved = 0, box } = report.lines[i];
    if (!box || box.width < 2 * box.height) continue;
    const line = cutLine(scan, proposal.kind === 'line' ? undefined : polygon);
    found.push({
      image: await resize(line, line.width * scale, line.height * scale),
      text,
      change: inkAdded + inkRemoved,
      origin,
    });
  }
  return found;
}

/** The least damaged lines of a sample of the book's pages. A page that cannot be read is named, and passed over. */
export async function findSoundLines(
  workshop: Workshop,
  inputs: readonly string[],
  model: string,
  random: Random,
  notify: (notice: string) => void,
): Promise<BookLine[]> {
  const { pages, failures } = await listBook(inputs, workshop.shelf, workshop.folder, ['']);
  for (const { input, error } of failures) notify(`${input}: ${error}`);
  const lines: BookLine[] = [];
  for (const source of random.shuffled(pages)) {
    if (lines.length >= MAX_LINES) break;
    await linesOfPage(workshop, source, model).then(
      (found) => lines.push(...found),
      (error) => notify(`${source.input}: ${messageOf(error)}`),
    );
  }
  const limit = Math.min(
    SURELY_DAMAGED,
    Math.max(SURELY_SOUND, quantile([...lines.map(({ change }) => change), 0], 0.6)),
  );
  return lines.filter(({ change }) => change <= limit);
}
