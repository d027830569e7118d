import { basename } from 'node:path';
import { VERSION } from '../base/files.ts';
import type { FileResult } from '../formats/file-job.ts';
import { readDecisions } from './decisions.ts';
import { filesOf, idOf, type PageRecord } from './records.ts';

const PAGES_A_CHUNK = 200;

async function entryOf(folder: string, record: PageRecord): Promise<object> {
  const { source, provenance, report, error, note } = record;
  const { accepted, rejected, zones } = await readDecisions(folder, idOf(source.stem));
  const verdicts = new Map([
    ...accepted.map((id) => [id, 'accepted'] as const),
    ...rejected.map(({ id }) => [id, 'rejected'] as const),
  ]);
  const { source: sha256, ...how } = provenance ?? {};
  return {
    source: source.name,
    page: source.page,
    sha256,
    error,
    note,
    ...(report && { output: filesOf(record, 'image')[0], xml: filesOf(record, 'xml')[0], ...how, ...report }),
    untouchedZones: zones.length ? zones : undefined,
    lines: report?.lines.map((line) => ({ ...line, decision: verdicts.get(line.id) })),
  };
}

/** The text of `report.json`, one page to a line, in pieces, so that a collection of any size fits in memory. */
export async function* reportOf(
  folder: string,
  records: Iterable<PageRecord>,
  failures: FileResult[],
): AsyncGenerator<string> {
  const unread = failures.map(({ input, error }) => ({ source: basename(input), error }));
  let text = `{"format": 1, "tarmim": "${VERSION}", "unread": ${JSON.stringify(unread)}, "pages": [`;
  let count = 0;
  for (const record of records) {
    text += `${count++ ? ',' : ''}\n${JSON.stringify(await entryOf(folder, record))}`;
    if (count % PAGES_A_CHUNK) continue;
    yield text;
    text = '';
  }
  yield `${text}\n]}\n`;
}
