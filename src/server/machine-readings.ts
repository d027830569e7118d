import { cutLine } from '../corpus/lines.js';
import { scalePoints } from '../image/polygon.js';
import { loadReader } from '../readers/open-reader.js';
import type { Reader } from '../readers/reader.js';
import type { Choices } from '../restore/render.js';
import type { PageView } from './page-view.js';
import type { Readings } from './protocol.js';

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
