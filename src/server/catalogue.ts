import { statSync } from 'node:fs';
import { readSettings } from '../book/decisions.ts';
import { inBinding, type PageRecord, readRecord, recordIds, workingPath } from '../book/records.ts';
import { keyOf } from '../book/workshop.ts';
import type { BookSummary, PageSummary } from './protocol.ts';

interface Entry {
  version: string;
  source: { order: string; stem: string };
  options: PageRecord['options'];
  summary: PageSummary;
}

export function stampOf({ provenance, options: { models, as, lineHeight }, outlines }: PageRecord): string {
  return keyOf(provenance?.source, provenance?.model, models, as, lineHeight, outlines).slice(0, 12);
}

function summaryOf(id: string, record: PageRecord): PageSummary {
  const { source, report, error, note } = record;
  return {
    id,
    title: source.stem,
    stamp: stampOf(record),
    size: report && { width: report.width, height: report.height },
    change: report ? report.inkAdded + report.inkRemoved : 0,
    error,
    note: note ? (report ? 'blank' : 'restoration') : undefined,
  };
}

/** The pages of an output folder. A record is read again only when it has changed, so asking during a run is cheap. */
export class Catalogue {
  private entries = new Map<string, Entry>();
  private readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  private entryOf(id: string): [string, Entry][] {
    const stats = statSync(workingPath(this.folder, 'pages', `${id}.json`), { throwIfNoEntry: false });
    const version = `${stats?.ino} ${stats?.mtimeMs}`;
    const known = this.entries.get(id);
    if (known?.version === version) return [[id, known]];
    const record = readRecord(this.folder, id);
    if (!record) return [];
    const { order, stem } = record.source;
    return [[id, { version, source: { order, stem }, options: record.options, summary: summaryOf(id, record) }]];
  }

  /** What has not been chosen in the page is as the first page was restored. */
  async summary(): Promise<BookSummary> {
    this.entries = new Map(recordIds(this.folder).flatMap((id) => this.entryOf(id)));
    const entries = [...this.entries.values()].sort((a, b) => inBinding(a.source, b.source));
    const {
      look = 'faithful',
      strength = 1,
      fill = true,
    } = { ...entries[0]?.options, ...(await readSettings(this.folder)) };
    return { folder: this.folder, choices: { look, strength, fill }, pages: entries.map(({ summary }) => summary) };
  }
}
