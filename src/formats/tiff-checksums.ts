import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { promisify } from 'node:util';
import { constants, inflate } from 'node:zlib';
import { inOrder } from '../base/concurrency.ts';
import { TarmimError } from '../base/errors.ts';
import type { PictureFile } from './picture-types.ts';

/** Gives fewer bytes past the end of the file. */
type Read = (at: number, length: number) => Buffer;

const TAGS = {
  width: 256,
  height: 257,
  bits: 258,
  compression: 259,
  fillOrder: 266,
  strips: 273,
  samples: 277,
  stripRows: 278,
  stripBytes: 279,
  tileWidth: 322,
  tileRows: 323,
  tiles: 324,
  tileBytes: 325,
};
const DEFLATE = [8, 32_946];
const BITS_REVERSED = 2;
const BIG_TIFF = 43;
/** The bytes of each integer type. */
const SIZES: Record<number, number> = { 1: 1, 3: 2, 4: 4, 8: 2, 9: 4, 16: 8, 17: 8 };

/** The integers that a page, counted from 1, has under each tag. */
function directoryOf(read: Read, page: number): (tag: keyof typeof TAGS) => number[] {
  const little = read(0, 2).toString() === 'II';
  const integers = (at: number, size: number, count = 1): number[] => {
    const bytes = read(at, size * count);
    return Array.from({ length: Math.floor(bytes.length / size) }, (_, i) => {
      if (size === 8) return Number(little ? bytes.readBigUInt64LE(8 * i) : bytes.readBigUInt64BE(8 * i));
      return little ? bytes.readUIntLE(size * i, size) : bytes.readUIntBE(size * i, size);
    });
  };
  const [word, counter] = integers(2, 2)[0] === BIG_TIFF ? [8, 8] : [4, 2];
  const entryBytes = 4 + 2 * word;
  let [first, end] = [0, word];
  for (let n = 0; n < page; n++) {
    first = integers(end, word)[0] + counter;
    end = first + entryBytes * integers(first - counter, counter)[0];
  }
  return (tag) => {
    for (let at = first; at < end; at += entryBytes) {
      const [id, type] = integers(at, 2, 2);
      if (id !== TAGS[tag] || !SIZES[type]) continue;
      const [[count], value] = [integers(at + 4, word), at + 4 + word];
      return integers(count * SIZES[type] > word ? integers(value, word)[0] : value, SIZES[type], count);
    }
    return [];
  };
}

async function checkPage(read: Read, page: number): Promise<void> {
  const tagged = directoryOf(read, page);
  const one = (tag: keyof typeof TAGS): number | undefined => tagged(tag)[0];
  if (!DEFLATE.includes(one('compression') ?? 1) || one('fillOrder') === BITS_REVERSED) return;
  const [starts, lengths] = [
    tagged('tiles').concat(tagged('strips')),
    tagged('tileBytes').concat(tagged('stripBytes')),
  ];
  const rows = one('tileRows') ?? Math.min(one('stripRows') ?? Infinity, one('height') ?? 1);
  const bits = rows * (one('tileWidth') ?? one('width') ?? 1) * (one('samples') ?? 1) * (one('bits') ?? 1);
  const most = Math.ceil(bits / 4) + 2 ** 16;
  // Some writers leave a stream unfinished, or too long. That is no sign of damage.
  const options = { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: most, chunkSize: Math.min(most, 2 ** 20) };
  const isDamaged = (i: number): Promise<boolean> =>
    promisify(inflate)(read(starts[i], Math.min(lengths[i] ?? 0, most)), options).then(
      () => false,
      ({ code }: NodeJS.ErrnoException) => code === 'Z_DATA_ERROR',
    );
  for await (const damaged of inOrder(starts.keys(), 2, isDamaged))
    if (damaged) throw new TarmimError('the TIFF is damaged: its pixels do not match their checksum');
}

/**
 * For a page that libtiff has decoded. That stops once a deflated strip has filled its rows, short of the checksum, so
 * a changed byte can come out as specks and streaks.
 */
export async function expectTiffChecksums(file: PictureFile, page = 1): Promise<void> {
  if (typeof file !== 'string') {
    const bytes = Buffer.from(file.buffer, file.byteOffset, file.length);
    return checkPage((at, length) => bytes.subarray(at, at + length), page);
  }
  const [descriptor, { size }] = [openSync(file, 'r'), statSync(file)];
  try {
    await checkPage((at, length) => {
      const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, size - at)));
      return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, at));
    }, page);
  } finally {
    closeSync(descriptor);
  }
}
