import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { byName, sha256 } from '../base/files.ts';
import { type OutputFolder, WORKING } from '../formats/output-folder.ts';
import type { Provenance } from '../formats/provenance.ts';
import type { Point } from '../image/polygon.ts';
import type { Look } from '../restore/looks.ts';
import type { PageReport } from '../restore/page-report.ts';
import type { RestoreOptions } from '../restore/restorer.ts';
import type { PageSource } from './source.ts';

/** How one page is to be restored. It is plain data, and its record keeps it. */
export interface PageOptions extends RestoreOptions {
  look: Look;
  /** A model in place of the shipped one, by the look that it gives. */
  models?: Partial<Record<Look, string>>;
  /** Also write each line as an image, with its transcription. */
  crops?: boolean;
}

export interface PageTask {
  source: PageSource;
  options: PageOptions;
}

export const PARTS = ['image', 'xml', 'changes', 'crops'] as const;
export type Part = (typeof PARTS)[number];

/** Files that are made together. They hold while their key does, and each still has its hash. */
export interface Made {
  key: string;
  /** By their paths in the output folder. */
  files: Record<string, string>;
}

/** What became of one page. */
export interface PageRecord extends PageTask {
  format: 1;
  made: Partial<Record<Part, Made>>;
  provenance?: Provenance;
  report?: PageReport;
  /** Each of the report's lines' outlines. */
  outlines?: (Point[] | null)[];
  error?: string;
  note?: string;
}

/** Names a page's working files, and the page itself to the review page. */
export function idOf(stem: string): string {
  return sha256(stem).slice(0, 20);
}

export function workingPath(
  folder: string,
  kind: 'pages' | 'proposals' | 'decisions' | 'uploads' | 'iiif' | 'locks',
  ...names: string[]
): string {
  return join(folder, WORKING, kind, ...names);
}

/** A record that a power cut has spoilt is no record: its page is made again. */
export function readRecord(folder: string, id: string): PageRecord | undefined {
  const path = workingPath(folder, 'pages', `${id}.json`);
  if (!existsSync(path)) return undefined;
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

export function saveRecord(folder: OutputFolder, record: PageRecord): Promise<void> {
  return folder.writeWorking(
    workingPath(folder.folder, 'pages', `${idOf(record.source.stem)}.json`),
    JSON.stringify(record),
  );
}

export function recordIds(folder: string): string[] {
  const home = workingPath(folder, 'pages');
  return existsSync(home) ? readdirSync(home).flatMap((name) => name.match(/^(\w{20})\.json$/)?.[1] ?? []) : [];
}

export function isSameSource(one: PageSource | undefined, other: PageSource): boolean {
  return JSON.stringify([one?.place, one?.page]) === JSON.stringify([other.place, other.page]);
}

export function inBinding(a: Pick<PageSource, 'order' | 'stem'>, b: Pick<PageSource, 'order' | 'stem'>): number {
  return byName(a.order, b.order) || byName(a.stem, b.stem);
}

/** Every record of the folder, in the order of the binding. Only their names are held at once. */
export function* allRecords(folder: string): Generator<PageRecord> {
  const keys = recordIds(folder).flatMap((id) => {
    const source = readRecord(folder, id)?.source;
    return source ? [{ id, order: source.order, stem: source.stem }] : [];
  });
  for (const { id } of keys.sort(inBinding)) {
    const record = readRecord(folder, id);
    if (record) yield record;
  }
}

/** The paths in the output folder of a part's files. */
export function filesOf({ made }: PageRecord, part: Part): string[] {
  return Object.keys(made[part]?.files ?? {});
}
