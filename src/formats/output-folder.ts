import { createHash, type Hash, randomUUID } from 'node:crypto';
import {
  appendFileSync,
  createReadStream,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { TarmimError } from '../base/errors.ts';

/** Where Tarmim keeps its working files inside an output folder. */
export const WORKING = '.tarmim';

/** Up to this size, a trip to the thread pool costs more than the write. */
const SMALL_FILE = 1 << 18;

export type Content = Uint8Array | string | AsyncIterable<Uint8Array | string>;

/**
 * Writes a job's results, and replaces a file only if that job wrote it and nobody has changed it since.
 * What was written is listed by hash in `.tarmim/<job>`, or by one of several writers in `.tarmim/<job>.<writer>`.
 */
export class OutputFolder {
  private readonly made = new Set<string>();
  private readonly written = new Set<string>();
  private readonly ledger: string;
  private readonly partials: string;
  readonly folder: string;

  private constructor(folder: string, job: string, writer?: string) {
    this.folder = folder;
    const [home, name] = [join(folder, WORKING), writer ? `${job}.${writer}` : job];
    this.ledger = join(home, name);
    this.partials = join(home, 'partial', name);
    mkdirSync(this.partials, { recursive: true });
    for (const ledger of readdirSync(home).filter((file) => file.split('.')[0] === job))
      for (const entry of readFileSync(join(home, ledger), 'utf8').split('\n')) this.written.add(entry);
  }

  /** Writers on different machines must each have a name, since appends to one file on a network volume can be lost. */
  static async open(folder: string, job: string, writer?: string): Promise<OutputFolder> {
    return new OutputFolder(folder, job, writer);
  }

  /** Clears away what a killed run left half written. No other run of this job and writer may be under way. */
  sweep(): void {
    for (const name of readdirSync(this.partials)) rmSync(join(this.partials, name), { force: true });
  }

  private hashFor(path: string): Hash {
    return createHash('sha1').update(relative(this.folder, path));
  }

  /** The hash that the file at `path` is listed by, as `write` returns it; nothing if there is no file. */
  async entryAt(path: string): Promise<string | undefined> {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return stats && 'not a file';
    const hash = this.hashFor(path);
    for await (const chunk of stats.size < SMALL_FILE
      ? [readFileSync(path)]
      : createReadStream(path, { highWaterMark: 1 << 22 }))
      hash.update(chunk);
    return hash.digest('hex');
  }

  /** Refuses a path that holds someone else's file, unless that file has the hash `allowed`. */
  async check(path: string, allowed?: string): Promise<void> {
    const present = await this.entryAt(path);
    if (present && present !== allowed && !this.written.has(present)) {
      throw new TarmimError(
        `${path} is not a result of this command, so it is not replaced: move it, or choose another folder`,
      );
    }
  }

  /** The file appears whole or not at all. `vet` is awaited with its hash just before. */
  private async place(path: string, content: Content, vet?: (entry: string) => Promise<void>): Promise<string> {
    if (relative(this.folder, path).split(sep)[0] === '..') throw new TarmimError(`${path} is outside ${this.folder}`);
    const [partial, hash] = [join(this.partials, randomUUID()), this.hashFor(path)];
    try {
      if (typeof content === 'string' || content instanceof Uint8Array) {
        if (vet) hash.update(content);
        await (content.length < SMALL_FILE ? writeFileSync : writeFile)(partial, content);
      } else {
        await writeFile(partial, hashing(content, hash));
      }
      const entry = hash.digest('hex');
      await vet?.(entry);
      if (!this.made.has(dirname(path))) mkdirSync(dirname(path), { recursive: true });
      this.made.add(dirname(path));
      renameSync(partial, path);
      return entry;
    } catch (error) {
      rmSync(partial, { force: true });
      throw error;
    }
  }

  write(path: string, content: Content): Promise<string> {
    return this.place(path, content, async (entry) => {
      await this.check(path, entry);
      // Listed first, so that a kill never leaves a result that looks foreign.
      if (!this.written.has(entry)) appendFileSync(this.ledger, `\n${entry}`);
      this.written.add(entry);
    });
  }

  /** For a file under `.tarmim`, which is always ours. */
  async writeWorking(path: string, content: Content): Promise<void> {
    await this.place(path, content);
  }

  /** Takes away a result that no longer holds, unless it has been changed since. */
  async remove(path: string): Promise<void> {
    if (existsSync(path) && this.written.has((await this.entryAt(path)) ?? '')) rmSync(path);
  }
}

async function* hashing(chunks: AsyncIterable<Uint8Array | string>, hash: Hash): AsyncGenerator<Uint8Array | string> {
  for await (const chunk of chunks) {
    hash.update(chunk);
    yield chunk;
  }
}
