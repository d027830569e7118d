import { TarmimError } from '../base/errors.ts';

const [MEGA, GIGA] = [1e6, 1e9];

/** Each is well above what archives hold, and is checked from a header, before the work that it would cost. */
export const LIMITS = {
  pixels: 500 * MEGA,
  /** The JPEG 2000 and PDF decoders are WebAssembly, whose memory ends at 2 GB. */
  wasmPixels: 150 * MEGA,
  xmlBytes: 32 * MEGA,
  manifestBytes: 64 * MEGA,
  downloadBytes: GIGA,
  pagesInFile: 20_000,
  zipEntries: 200_000,
  zipEntryBytes: 2 * GIGA,
  /** An entry or archive that unpacks to more than `zipFreeBytes` may be at most this many times its packed size. */
  zipRatio: 100,
  zipFreeBytes: 250 * MEGA,
} as const;

export function expectPixels(width: number, height: number, limit: number = LIMITS.pixels): void {
  if (!(width * height <= limit))
    throw new TarmimError(`expected at most ${limit / MEGA} megapixels, got ${width} × ${height}`);
}

export function expectBytes(what: string, size: number, limit: number): void {
  if (size > limit)
    throw new TarmimError(`expected at most ${limit / MEGA} MB of ${what}, got ${Math.ceil(size / MEGA)} MB`);
}

export function expectPages(count: number): number {
  if (count > LIMITS.pagesInFile)
    throw new TarmimError(`expected at most ${LIMITS.pagesInFile} pages in one file, got ${count}`);
  return count;
}
