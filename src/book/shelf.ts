import { createHash } from 'node:crypto';
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { TarmimError } from '../base/errors.ts';
import { decodeText, sha256 } from '../base/files.ts';
import { expectBytes, LIMITS } from '../formats/limits.ts';
import type { PictureFile } from '../formats/picture-types.ts';
import type { ZipReader } from '../formats/zip.ts';
import type { FilePlace, Place } from './source.ts';

/** A smaller file is read at once, and a larger one is left on disk for its decoder. */
const [SMALL_FILE, LARGE_FILE] = [1 << 18, 1 << 27];

export interface OpenedFile {
  file: PictureFile;
  /** The SHA-256 of all its bytes. */
  hash: string;
}

/** A shelf lives as long as the review page does, and a file may be replaced meanwhile. */
function versionOf(path: string): string {
  const { size, mtimeMs } = statSync(path);
  return `${size} ${mtimeMs} ${path}`;
}

async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 22 })) hash.update(chunk);
  return hash.digest('hex');
}

/** Reads sources wherever they are: on disk, in a ZIP, or on a IIIF server. Close it after. */
export class Shelf {
  private readonly archives = new Map<string, Promise<ZipReader>>();
  /** The last file of several pages, so that it is not read and hashed again for each. */
  private book?: { key: string; opened: Promise<OpenedFile> };
  private readonly cache: string;

  /** Downloads are kept in the folder `cache`. */
  constructor(cache: string) {
    this.cache = cache;
  }

  archive(path: string): Promise<ZipReader> {
    return this.archives.getOrInsertComputed(versionOf(path), () =>
      import('../formats/zip.ts').then(({ ZipReader }) => ZipReader.open(path)),
    );
  }

  /** For a decoder, without reading a file on disk. */
  async peek({ path, entry }: FilePlace): Promise<PictureFile> {
    return entry === undefined ? path : (await this.archive(path)).read(entry);
  }

  async xml({ path, entry }: FilePlace): Promise<string> {
    expectBytes(
      'XML',
      entry === undefined ? statSync(path).size : (await this.archive(path)).sizeOf(entry),
      LIMITS.xmlBytes,
    );
    const file = await this.peek({ path, entry });
    const bytes = typeof file === 'string' ? await readFile(file) : file;
    try {
      return decodeText(bytes);
    } catch (cause) {
      throw new TarmimError('it is not UTF-8: save it in that encoding', { cause });
    }
  }

  open(place: Place, manyPages: boolean): Promise<OpenedFile> {
    if (!manyPages) return this.read(place, false);
    const key = JSON.stringify([place, 'path' in place && versionOf(place.path)]);
    if (this.book?.key !== key) this.book = { key, opened: this.read(place, true) };
    return this.book.opened;
  }

  private async read(place: Place, manyPages: boolean): Promise<OpenedFile> {
    const found =
      'iiif' in place
        ? await (await import('../formats/iiif-image.ts')).fetchIiifImage(place.iiif, this.cache)
        : await this.peek(place);
    if (typeof found !== 'string') return { file: found, hash: sha256(found) };
    const { size } = statSync(found);
    if (manyPages || size > LARGE_FILE) return { file: found, hash: await hashFile(found) };
    const file = size < SMALL_FILE ? readFileSync(found) : await readFile(found);
    return { file, hash: sha256(file) };
  }

  async close(): Promise<void> {
    for (const archive of await Promise.allSettled(this.archives.values()))
      if (archive.status === 'fulfilled') archive.value.close();
  }
}
