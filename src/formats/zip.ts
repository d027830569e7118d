import { isUtf8 } from 'node:buffer';
import { stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import yazl from 'yazl';
import { TarmimError } from '../base/errors.ts';
import { expectBytes, LIMITS } from './limits.ts';

const UTF8_FLAG = 0x800;

function expectExpansion(what: string, unpacked: number, packed: number, free: number): void {
  if (unpacked <= free || unpacked <= LIMITS.zipRatio * packed) return;
  throw new TarmimError(
    `${what} unpacks to ${Math.round(unpacked / packed)} times its size; the limit is ${LIMITS.zipRatio}`,
  );
}

/** A ZIP file whose entries are read one at a time, and never unpacked to disk. */
export class ZipReader {
  private readonly file: ZipFile;
  private readonly entries: Map<string, Entry>;

  private constructor(file: ZipFile, entries: Map<string, Entry>) {
    this.file = file;
    this.entries = entries;
  }

  static async open(path: string): Promise<ZipReader> {
    // Names are decoded here: yauzl would refuse the whole archive for one bad name.
    const file = await yauzl.openPromise(path, { autoClose: false, decodeStrings: false });
    try {
      if (file.entryCount > LIMITS.zipEntries)
        throw new TarmimError(`expected at most ${LIMITS.zipEntries} entries, got ${file.entryCount}`);
      const entries = new Map<string, Entry>();
      let unpacked = 0;
      for await (const entry of file.eachEntry()) {
        // macOS writes UTF-8 without saying so.
        const flags = entry.generalPurposeBitFlag | (isUtf8(entry.fileNameRaw) ? UTF8_FLAG : 0);
        entries.set(yauzl.getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, false), entry);
        unpacked += entry.uncompressedSize;
      }
      expectExpansion('the archive', unpacked, (await stat(path)).size, LIMITS.zipEntryBytes);
      return new ZipReader(file, entries);
    } catch (error) {
      file.close();
      throw error;
    }
  }

  /** Its files, but for hidden ones. */
  get names(): string[] {
    return [...this.entries.keys()].filter((name) => !/\/$|(^|\/)(__MACOSX\/|\.(?!\.?\/))/.test(name));
  }

  sizeOf(name: string): number {
    return this.entries.get(name)?.uncompressedSize ?? 0;
  }

  async read(name: string): Promise<Buffer> {
    const entry = this.entries.get(name);
    if (!entry) throw new TarmimError('the archive no longer holds it');
    if (entry.isEncrypted()) throw new TarmimError('the archive needs a password: unpack it first');
    expectBytes('one entry', entry.uncompressedSize, LIMITS.zipEntryBytes);
    expectExpansion('it', entry.uncompressedSize, entry.compressedSize, LIMITS.zipFreeBytes);
    // yauzl stops an entry that grows past its stated size, but does not check its sum.
    const bytes = await buffer(await this.file.openReadStreamPromise(entry));
    if (crc32(bytes) !== entry.crc32) throw new TarmimError('its checksum is wrong, so the archive is damaged');
    return bytes;
  }

  close(): void {
    this.file.close();
  }
}

/** An entry's content is a file on disk, which is stored as it is, or a text, which is compressed. */
export type ZipEntry = { name: string } & ({ path: string } | { text: string });

export function zipOf(entries: readonly ZipEntry[]): Readable {
  const zip = new yazl.ZipFile();
  const output = zip.outputStream as Readable;
  zip.on('error', (error) => output.destroy(error));
  // A fixed time and mode, so that the same book gives the same bytes.
  const options = { mtime: new Date(1980, 0, 1, 12), forceDosTimestamp: true, mode: 0o100644 };
  for (const entry of entries) {
    if ('path' in entry) zip.addFile(entry.path, entry.name, { ...options, compress: false });
    else zip.addBuffer(Buffer.from(entry.text), entry.name, options);
  }
  zip.end();
  return output;
}
