import { readFile } from 'node:fs/promises';
import { deflateSync } from 'node:zlib';
import sharp, { type Metadata, type Sharp } from 'sharp';
import { messageOf, naming, TarmimError } from '../base/errors.ts';
import { headOf } from '../base/files.ts';
import { type Raster, type Samples, type Size, toRgb } from '../image/raster.ts';
import { spaceOf, toSharp } from '../image/resize.ts';
import { expectPages, expectPixels } from './limits.ts';
import type { DecodeOptions, Picture, PictureFile } from './picture-types.ts';
import { withPngChunks } from './png-chunks.ts';
import { saysRestored } from './provenance.ts';
import { expectTiffChecksums } from './tiff-checksums.ts';

/** The most that sharp will write; a file that claims more is wrong. */
const MAX_DPI = 100_000;

export const ENDINGS = { png: '.png', tiff: '.tif' } as const;

// libvips would keep recent images, which no job here reads twice.
sharp.cache(false);

async function kindOf(file: PictureFile): Promise<'pdf' | 'jpeg2000' | 'other'> {
  const head = Buffer.from(typeof file === 'string' ? await headOf(file, 12) : file.subarray(0, 12)).toString('latin1');
  if (!head) throw new TarmimError('the file is empty');
  if (head.startsWith('%PDF')) return 'pdf';
  return head.startsWith('jP  ', 4) || head.startsWith('\xff\x4f\xff\x51') ? 'jpeg2000' : 'other';
}

function open(file: PictureFile, page = 1): Sharp {
  // Scanners' files often draw harmless warnings; a file cut short is still an error.
  return sharp(file, { page: page - 1, failOn: 'error', ignoreIcc: true, limitInputPixels: false });
}

/** libvips has one message buffer for all threads, so another file's success can wipe the cause of this one's failure. */
async function withCause<T>(job: () => Promise<T>, tries = 8): Promise<T> {
  try {
    return await job();
  } catch (error) {
    if (messageOf(error).includes('unsupported image format'))
      throw new TarmimError('expected a PNG, JPEG, WebP, TIFF, JPEG 2000 or PDF file, and it is none of these');
    if (!/^Unknown error$|: *$/.test(messageOf(error))) throw error;
    if (tries > 1) return withCause(job, tries - 1);
    throw new TarmimError('the image is damaged, or compressed in a way that cannot be read');
  }
}

/** A tool that ignores the orientation tag has measured the unturned pixels. */
function shouldTurn({ autoOrient: { width, height } }: Metadata, fit?: Size): boolean {
  return !fit || (fit.width - fit.height) * (width - height) >= 0;
}

/** The numbers of a file's pages, from 1. The smaller copies in a pyramidal TIFF, and its thumbnail, are not pages. */
export async function listPages(file: PictureFile): Promise<number[]> {
  const kind = await kindOf(file);
  if (kind === 'jpeg2000') return [1];
  if (kind === 'pdf')
    return Array.from(
      { length: expectPages(await (await import('./pdf-reader.ts')).countPdfPages(file)) },
      (_, i) => i + 1,
    );
  let previous: Size & { pages?: number } = await open(file).metadata();
  const pages = [1];
  for (let page = 2, count = expectPages(previous.pages ?? 1); page <= count; page++) {
    // A page that cannot be opened stays in the list, to fail by itself.
    const own = await open(file, page)
      .metadata()
      .catch(() => undefined);
    const isCopy =
      own &&
      own.width <= previous.width / 2 + 1 &&
      Math.abs(own.height - (previous.height * own.width) / previous.width) <= 2;
    if (!isCopy) pages.push(page);
    previous = own ?? previous;
  }
  return pages;
}

/** Reads PNG, JPEG, WebP, TIFF, JPEG 2000, or a page of a scanned PDF. */
export async function decodePicture(file: PictureFile, options: DecodeOptions = {}): Promise<Picture> {
  const { page, fit, admit } = options;
  const expectOne = async (): Promise<void> => {
    const { length } = page ? [page] : await listPages(file);
    if (length > 1) throw new TarmimError(`expected one image in the file, got ${length}`);
  };
  const kind = await kindOf(file);
  if (kind === 'jpeg2000')
    return (await import('./jpeg2000.ts')).decodeJpeg2000(
      typeof file === 'string' ? await readFile(file) : file,
      admit,
    );
  if (kind === 'pdf') {
    await expectOne();
    return (await import('./pdf-reader.ts')).decodePdfPage(file, page ?? 1, admit);
  }

  const image = open(file, page);
  const metadata = await withCause(() => image.metadata());
  const { width, height, pages = 1, space, depth, format, density, icc, hasAlpha, xmp } = metadata;
  if (format === 'svg') throw new TarmimError('expected a scan, got an SVG drawing');
  expectPixels(width, height);
  if (pages > 1) await expectOne();
  await admit?.(width * height);

  const deep = depth === 'ushort';
  const grey = space === 'b-w' || space === 'grey16';
  const target = grey && !hasAlpha ? (deep ? 'grey16' : 'b-w') : deep ? 'rgb16' : 'srgb';
  if (shouldTurn(metadata, fit)) image.autoOrient();
  const raw = image.toColourspace(target).raw({ depth: deep ? 'ushort' : 'uchar' });
  const { data, info } = await withCause(() => raw.toBuffer({ resolveWithObject: true }));
  if (format === 'tiff') await expectTiffChecksums(file, page);
  const samples = new (deep ? Uint16Array : Uint8Array)(
    data.buffer as ArrayBuffer,
    data.byteOffset,
    data.length / (deep ? 2 : 1),
  );
  const pixels = { width: info.width, height: info.height, channels: info.channels, data: samples };
  return {
    pixels: grey && hasAlpha ? greyWithAlpha(pixels) : pixels,
    output: format === 'tiff' ? 'tiff' : 'png',
    dpi: density,
    profile: space === 'cmyk' ? undefined : icc,
    origin: format === 'tiff' && icc ? { file, options } : undefined,
    restoration: saysRestored(xmp),
  };
}

/** sharp's raw output drops the alpha of a grey image, so that one is read as RGBA. */
function greyWithAlpha(rgba: Raster<Samples>): Raster<Samples> {
  return { ...rgba, channels: 2, data: rgba.data.filter((_, i) => i % 4 >= 2) };
}

export function readRgb(path: string, options?: DecodeOptions): Promise<Raster> {
  return naming(path, async () => toRgb((await decodePicture(await readFile(path), options)).pixels));
}

/** sharp can keep a profile but cannot attach one, so the source is opened again and its pixels are swapped for ours. */
async function withProfileOf(
  { file, options }: NonNullable<Picture['origin']>,
  pixels: Raster<Samples>,
): Promise<Sharp> {
  const { width, height, channels, data } = pixels;
  const raw = { width, height, channels: channels as 1 | 2 | 3 | 4 };
  const source = open(file, options.page);
  if (shouldTurn(await source.metadata(), options.fit)) source.autoOrient();
  const blank = source.keepIccProfile().pipelineColourspace(spaceOf(pixels)).toColourspace(spaceOf(pixels));
  return blank.linear(Array(channels).fill(0), Array(channels).fill(0)).boolean(data as Buffer, 'or', { raw });
}

/** Lossless, in either format. */
export async function encodePicture({ pixels, output, dpi, profile, origin }: Picture, xmp?: string): Promise<Buffer> {
  const image = output === 'tiff' && profile && origin ? await withProfileOf(origin, pixels) : toSharp(pixels);
  if (dpi && dpi >= 1 && dpi <= MAX_DPI) image.withDensity(dpi);
  if (xmp && output === 'tiff') image.withXmp(xmp);
  // A TIFF's offsets end at 4 GB.
  if (output === 'tiff')
    return image.tiff({ compression: 'deflate', bigtiff: pixels.data.byteLength > 3.5e9 }).toBuffer();
  const png = await image.png({ compressionLevel: 2 }).toBuffer();
  return withPngChunks(png, {
    iCCP: profile && Buffer.concat([Buffer.from('icc\0\0'), deflateSync(profile)]),
    // libvips would write XMP in a chunk where other programs do not look for it.
    iTXt: xmp === undefined ? undefined : Buffer.from(`XML:com.adobe.xmp\0\0\0\0\0${xmp}`),
  });
}

export function encodePng(pixels: Raster, xmp?: string): Promise<Buffer> {
  return encodePicture({ pixels, output: 'png' }, xmp);
}
