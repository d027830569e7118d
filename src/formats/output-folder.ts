import { createHash } from 'node:crypto';
import { appendFileSync, existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { TarmimError } from '../base/errors.js';
import { readText, writeAtomically } from '../base/files.js';

/**
 * Writes a job's results, and replaces a file only if that job wrote it and nobody has changed it since.
 * What was written is listed by hash in `.tarmim/<job>`.
 */
export class OutputFolder {
  private readonly made = new Set<string>();

  private constructor(
    private readonly folder: string,
    private readonly ledger: string,
    private readonly written: Set<string>,
  ) {}

  static async open(folder: string, job: string): Promise<OutputFolder> {
    const ledger = join(folder, '.tarmim', job);
    await mkdir(dirname(ledger), { recursive: true });
    return new OutputFolder(folder, ledger, new Set(existsSync(ledger) ? (await readText(ledger)).split('\n') : []));
  }

  private entryFor(path: string, content: Uint8Array | string): string {
    return createHash('sha1').update(relative(this.folder, path)).update(content).digest('hex');
  }

  /** Refuses a path that holds someone else's file, unless that file has the hash `allowed`. */
  async check(path: string, allowed?: string): Promise<void> {
    if (!existsSync(path)) return;
    const present = this.entryFor(path, await readFile(path));
    if (present !== allowed && !this.written.has(present)) {
      throw new TarmimError(
        `${path} is not a result of this command, so it is not replaced: move it, or choose another folder`,
      );
    }
  }

  async write(path: string, content: Uint8Array | string): Promise<void> {
    const entry = this.entryFor(path, content);
    await this.check(path, entry);
    if (!this.made.has(dirname(path))) await mkdir(dirname(path), { recursive: true });
    this.made.add(dirname(path));
    // Listed first, so that a kill never leaves a result that looks foreign.
    if (!this.written.has(entry)) appendFileSync(this.ledger, `\n${entry}`);
    await writeAtomically(path, content);
  }
}
