import { cutLine } from '../corpus/lines.ts';
import { scalePoints } from '../image/polygon.ts';
import { loadReader } from '../readers/open-reader.ts';
import type { Reader } from '../readers/reader.ts';
import type { Choices } from '../restore/render.ts';
import type { PageView } from './page-view.ts';
import type { Readings } from './protocol.ts';

let reader: Promise<Reader> | undefined;

/** The shipped reader's text of each line, before and after. It stops early if the page that asked has gone on. */
export async function readLines(view: PageView, choices: Choices, signal: AbortSignal): Promise<Readings> {
  reader ??= loadReader('reader', { threads: 1 });
  const images = (['before', 'after'] as const).map((layer) => view.layer(layer, choices, 0));
  const readings: [string, Readings[string]][] = [];
  for (const { id, polygon } of view.lines) {
    if (!polygon || signal.aborted) continue;
    const outline = view.proposal.kind === 'line' ? undefined : scalePoints(polygon, images[0].width / view.scan.width);
    const [before, after] = await (await reader).read(images.map((image) => cutLine(image, outline)));
    readings.push([id, { before, after }]);
  }
  return Object.fromEntries(readings);
}
