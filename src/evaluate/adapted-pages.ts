import { readFile } from 'node:fs/promises';
import { TarmimError } from '../base/errors.ts';
import { sha256, stemOf } from '../base/files.ts';
import type { Scan } from '../corpus/dataset.ts';
import type { Card } from '../nets/model-file.ts';

/** A page's name, also for a line that was cut from it. */
export function pageNameOf(path: string): string {
  return stemOf(path).replace(/^(?:.+?__)?(.+)_line\d+$/, '$1');
}

/**
 * Refuses the pages that any of the models was adapted on, by their bytes or their names, and keeps the rest.
 * `sameManuscript` names the models whose book the rest includes.
 */
export async function withoutAdaptedPages(
  all: Scan[],
  models: { name: string; card: Card }[],
  notes: string[],
): Promise<{ scans: Scan[]; sameManuscript?: string[] }> {
  const adapted = models.flatMap(({ name, card }) => (card.adapted ? [{ name, pages: card.adapted }] : []));
  if (adapted.length === 0) return { scans: all };
  const hashes = new Map<Scan, string>();
  for (const scan of all) hashes.set(scan, sha256(await readFile(scan.path)));
  const among = (pages: NonNullable<Card['adapted']>): Scan[] => {
    const keys = new Set(pages.flatMap(({ manuscript, page, sha256: hash }) => [hash, `${manuscript}/${page}`]));
    return all.filter(
      (scan) => keys.has(hashes.get(scan) ?? '') || keys.has(`${scan.manuscript}/${pageNameOf(scan.path)}`),
    );
  };
  const refused = new Set(adapted.flatMap(({ pages }) => among(pages.filter(({ trained }) => trained))));
  const scans = all.filter((scan) => !refused.has(scan));
  if (refused.size > 0) {
    const names = [...new Set([...refused].map(({ path }) => pageNameOf(path)))].join(', ');
    if (scans.length === 0)
      throw new TarmimError(`leakage: the model was adapted on ${names}, which is all that there is to score`);
    notes.push(`a model was adapted on these pages, so they are refused and left out of every row: ${names}`);
  }
  const same = adapted.filter(({ pages }) => {
    const books = new Set([...pages, ...among(pages)].map(({ manuscript }) => manuscript));
    return scans.some(({ manuscript }) => books.has(manuscript));
  });
  for (const { name } of same)
    notes.push(`${name} was adapted on the same manuscript, so its figures say nothing of other books`);
  return { scans, sameManuscript: same.length ? same.map(({ name }) => name) : undefined };
}
