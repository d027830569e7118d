import { win32 } from 'node:path';
import { parse } from 'csv-parse/sync';
import { naming, TarmimError } from '../base/errors.ts';
import { readText, stemOf } from '../base/files.ts';
import { Random } from '../base/random.ts';

export const SPLITS = ['train', 'val', 'test'] as const;
export type Split = (typeof SPLITS)[number];

type Row = Record<string, string | undefined>;

async function readTable(path: string, needed: string[]): Promise<Row[]> {
  const columns = (header: string[]): string[] => {
    const names = header.map((name) => name.toLowerCase());
    const missing = needed.find((name) => !names.includes(name));
    if (missing) throw new TarmimError(`expected a column named ${missing} in the first row, got ${header.join(', ')}`);
    return names;
  };
  const tolerant = { trim: true, skip_records_with_empty_values: true, skip_empty_lines: true, relax_quotes: true };
  const text = await readText(path);
  // The header shows the delimiter; the others may then stand in a transcription.
  const delimiter = text.match(/[,;\t]/)?.[0];
  const rows = parse<Row>(text, { columns, delimiter, record_delimiter: ['\r\n', '\n', '\r'], ...tolerant });
  if (rows.length === 0) throw new TarmimError('it lists no manuscript');
  return rows;
}

/** What `books.csv` and `metadata.csv` say of manuscripts and their lines. */
export class Catalogue {
  readonly splits = new Map<string, Split>();
  readonly damaged = new Set<string>();
  /** By the image's stem, since the folder in `img_path` need not be the one on disk. */
  readonly lines = new Map<string, { manuscript: string; text?: string }>();

  read(path: string, hasLines: boolean): Promise<void> {
    return naming(path, async () => {
      for (const row of await readTable(path, hasLines ? ['book_id', 'split', 'img_path'] : ['book_id', 'split'])) {
        if (!row.book_id) throw new TarmimError('a row has no book_id');
        const manuscript = row.book_id.normalize();
        this.assign(manuscript, row.split ?? '');
        const condition = row.condition?.toLowerCase() || 'clean';
        if (condition === 'damaged') this.damaged.add(manuscript);
        else if (condition !== 'clean')
          throw new TarmimError(`${manuscript}: expected the condition clean or damaged, got "${row.condition}"`);
        if (row.img_path) this.lines.set(stemOf(win32.basename(row.img_path)), { manuscript, text: row.gt_text });
      }
    });
  }

  private assign(manuscript: string, name: string): void {
    const split = SPLITS.find((known) => known === name.toLowerCase());
    if (!split) throw new TarmimError(`${manuscript}: expected the split train, val or test, got "${name}"`);
    const other = this.splits.get(manuscript);
    if (other && other !== split)
      throw new TarmimError(`leakage: manuscript ${manuscript} is in both ${other} and ${split}`);
    this.splits.set(manuscript, split);
  }

  /** Gives a split to manuscripts that no table lists: a tenth each to `val` and `test`, and one each if there are enough. */
  splitUnlisted(manuscripts: Iterable<string>, seed: number): void {
    const unlisted = [...new Set(manuscripts)].filter((name) => !this.splits.has(name)).sort();
    const held = Math.max(1, Math.round(unlisted.length / 10));
    const val = unlisted.length >= 2 ? held : 0;
    const test = unlisted.length >= 3 ? held : 0;
    for (const [i, name] of new Random(seed, 'splits').shuffled(unlisted).entries()) {
      this.splits.set(name, i < val ? 'val' : i < val + test ? 'test' : 'train');
    }
  }
}
