import { readFile } from 'node:fs/promises';
import sharp, { type Sharp } from 'sharp';
import { naming, TarmimError } from '../base/errors.js';
import { type Raster, type Samples, toRgb } from '../image/raster.js';
import { spaceOf, toSharp } from '../image/resize.js';

const MAX_PIXELS = 500_000_000;

/** The most that sharp will write; a file that claims more is wrong. */
const MAX_DPI = 100_000;

export const ENDINGS = { png: '.png', tiff: '.tif' } as const;

// libvips would keep recent images, which no job here reads twice.
sharp.cache(false);

/** An image file's pixels, upright, at their own depth, and what an output must keep of the file. */
export interface Picture {
  pixels: Raster<Samples>;
  /** The format of a result made from it. */
  output: 'png' | 'tiff';
  dpi?: number;
  /** The file itself, where it holds a colour profile that the pixels are still in. */
  profiled?: Uint8Array;
}

function open(bytes: Uint8Array, autoOrient = true): Sharp {
  // Scanners' files often draw harmless warnings; a file cut short is still an error.
  return sharp(bytes, { autoOrient, failOn: 'error', ignoreIcc: true, limitInputPixels: false });
}

export async function decodePicture(bytes: Uint8Array, autoOrient = true): Promise<Picture> {
  if (bytes.length === 0) throw new TarmimError('the file is empty');
  if (Buffer.from(bytes.subarray(4, 8)).toString() === 'jP  ')
    throw new TarmimError('JPEG 2000 cannot be read: save it as TIFF or PNG');
  const file = open(bytes, autoOrient);
  const { width, height, pages = 1, space, depth, format, density, icc, hasAlpha } = await file.metadata();
  if (width * height > MAX_PIXELS) {
    throw new TarmimError(`expected at most ${MAX_PIXELS / 1e6} megapixels, got ${width} × ${height}`);
  }
  if (pages > 1) throw new TarmimError(`expected one image in the file, got ${pages}: save each page by itself`);

  const deep = depth === 'ushort';
  const grey = space === 'b-w' || space === 'grey16';
  const target = grey && !hasAlpha ? (deep ? 'grey16' : 'b-w') : deep ? 'rgb16' : 'srgb';
  const raw = file.toColourspace(target).raw({ depth: deep ? 'ushort' : 'uchar' });
  const { data, info } = await raw.toBuffer({ resolveWithObject: true });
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
    profiled: icc && space !== 'cmyk' ? bytes : undefined,
  };
}

/** sharp's raw output drops the alpha of a grey image, so that one is read as RGBA. */
function greyWithAlpha(rgba: Raster<Samples>): Raster<Samples> {
  return { ...rgba, channels: 2, data: rgba.data.filter((_, i) => i % 4 >= 2) };
}

export function readRgb(path: string, autoOrient = true): Promise<Raster> {
  return naming(path, async () => toRgb((await decodePicture(await readFile(path), autoOrient)).pixels));
}

/** sharp can keep a profile but cannot attach one, so the source is opened again and its pixels are swapped for ours. */
function withProfileOf(source: Uint8Array, pixels: Raster<Samples>): Sharp {
  const { width, height, channels, data } = pixels;
  const raw = { width, height, channels: channels as 1 | 2 | 3 | 4 };
  const blank = open(source).keepIccProfile().pipelineColourspace(spaceOf(pixels)).toColourspace(spaceOf(pixels));
  return blank.linear(Array(channels).fill(0), Array(channels).fill(0)).boolean(data as Buffer, 'or', { raw });
}

/** Lossless, in either format. */
export function encodePicture({ pixels, output, dpi, profiled }: Picture): Promise<Buffer> {
  const image = profiled ? withProfileOf(profiled, pixels) : toSharp(pixels);
  if (dpi && dpi >= 1 && dpi <= MAX_DPI) image.withDensity(dpi);
  if (output === 'png') return image.png({ compressionLevel: 2 }).toBuffer();
  return image.tiff({ compression: 'deflate' }).toBuffer();
}

export function encodePng(pixels: Raster): Promise<Buffer> {
  return encodePicture({ pixels, output: 'png' });
}
