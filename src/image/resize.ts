import sharp, { type Sharp } from 'sharp';
import { LINE_HEIGHT, type Raster, type Samples } from './raster.ts';

/** libvips's name for the image's depth and colour. */
export function spaceOf({ channels, data }: Raster<Samples>): string {
  const deep = data instanceof Uint16Array;
  return channels < 3 ? (deep ? 'grey16' : 'b-w') : deep ? 'rgb16' : 'srgb';
}

export function toSharp(image: Raster<Samples>): Sharp {
  const { width, height, channels, data } = image;
  const raw = { width, height, channels: channels as 1 | 2 | 3 | 4 };
  return sharp(data, { raw, limitInputPixels: false }).toColourspace(spaceOf(image));
}

export async function fromSharp(pipeline: Sharp): Promise<Raster> {
  const { data, info } = await pipeline.raw().toBuffer({ resolveWithObject: true });
  const samples = new Uint8Array(data.buffer, data.byteOffset, data.length);
  return { width: info.width, height: info.height, channels: info.channels, data: samples };
}

/** Bicubic; sizes are rounded. An image of that size already is returned itself. */
export async function resize(image: Raster, width: number, height: number): Promise<Raster> {
  const [across, down] = [width, height].map((length) => Math.max(1, Math.round(length)));
  if (across === image.width && down === image.height) return image;
  return fromSharp(toSharp(image).resize(across, down, { fit: 'fill', kernel: 'cubic' }));
}

/** The line at the working height, at its own aspect. */
export function toStrip(line: Raster): Promise<Raster> {
  return resize(line, (line.width * LINE_HEIGHT) / line.height, LINE_HEIGHT);
}

/** The image saved as a JPEG and read again; with `blur`, through a soft lens first. */
export async function throughJpegFile(image: Raster, quality: number, blur?: number): Promise<Raster> {
  const file = await toSharp(image)
    .blur(blur ?? false)
    .jpeg({ quality, optimiseCoding: false })
    .toBuffer();
  return fromSharp(sharp(file).toColourspace(spaceOf(image)));
}
