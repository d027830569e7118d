import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { naming, TarmimError } from '../base/errors.ts';
import { sha256, writeAtomically } from '../base/files.ts';
import { type Box, blankRaster, paste, type Raster, toGrey, toRgb } from '../image/raster.ts';
import { download, Refusal } from './http.ts';
import type { IiifImage } from './iiif-manifest.ts';
import { expectPixels, LIMITS } from './limits.ts';
import { decodePicture, encodePng } from './picture.ts';

const [USUAL_TILE, SMALLEST_TILE] = [1024, 128];

const side = z.coerce.number().int().positive();
const capsSchema = z.object({ maxWidth: side.optional(), maxHeight: side.optional(), maxArea: side.optional() });
const infoSchema = capsSchema.extend({
  '@context': z.unknown().optional(),
  width: side,
  height: side,
  tiles: z.array(z.object({ width: side, height: side.optional() })).optional(),
  profile: z.unknown().optional(),
});

/** An Image API service, version 1, 2 or 3. Every image that it sends is kept in `folder`. */
class Service {
  private readonly version: number;
  private readonly caps: z.infer<typeof capsSchema>;
  private readonly base: string;
  private readonly info: z.infer<typeof infoSchema>;
  private readonly folder: string;

  constructor(base: string, info: z.infer<typeof infoSchema>, folder: string) {
    this.base = base;
    this.info = info;
    this.folder = folder;
    this.version = Number(`${info['@context']}`.match(/(?:image|image-api)\/(\d)/)?.[1] ?? 2);
    // Version 2 states its caps inside its profile.
    this.caps = { ...capsSchema.safeParse([info.profile].flat()[1]).data, ...capsSchema.parse(info) };
  }

  private async get(region: string, size: string): Promise<{ bytes: Buffer; image: Raster }> {
    const url = `${this.base}/${region}/${size}/0/${this.version === 1 ? 'native' : 'default'}.jpg`;
    const path = join(this.folder, sha256(url));
    const bytes = existsSync(path) ? await readFile(path) : await download(url, LIMITS.downloadBytes);
    const { pixels } = await naming(url, () => decodePicture(bytes));
    await writeAtomically(path, bytes);
    return { bytes, image: pixels.channels === 1 ? toGrey(toRgb(pixels)) : toRgb(pixels) };
  }

  private allows(width: number, height: number): boolean {
    const { maxWidth = width, maxHeight = this.caps.maxWidth ?? height, maxArea = width * height } = this.caps;
    return width <= maxWidth && height <= maxHeight && width * height <= maxArea;
  }

  /** The image at its full size in one piece, unless the server refuses that, or quietly sends less. */
  async whole(): Promise<Buffer | undefined> {
    const { width, height } = this.info;
    if (!this.allows(width, height)) return undefined;
    const sent = await this.get('full', this.version === 3 ? 'max' : 'full').catch(unlessRefused);
    return sent && sent.image.width * sent.image.height >= width * height ? sent.bytes : undefined;
  }

  private async tile({ left, top, width, height }: Box): Promise<Raster | undefined> {
    const region =
      width === this.info.width && height === this.info.height ? 'full' : `${left},${top},${width},${height}`;
    const sent = await this.get(region, this.version === 3 ? `${width},${height}` : `${width},`).catch(unlessRefused);
    return sent?.image.width === width && sent.image.height === height ? sent.image : undefined;
  }

  private async stitchedFrom(across: number, down: number): Promise<Raster | undefined> {
    const { width, height } = this.info;
    const page = blankRaster(width, height, 3);
    let grey = true;
    for (let top = 0; top < height; top += down) {
      for (let left = 0; left < width; left += across) {
        const tile = await this.tile({
          left,
          top,
          width: Math.min(across, width - left),
          height: Math.min(down, height - top),
        });
        if (!tile) return undefined;
        grey &&= tile.channels === 1;
        paste(page, toRgb(tile), left, top);
      }
    }
    return grey ? toGrey(page) : page;
  }

  /** From the server's own tiles, or from smaller ones where it caps sizes without saying so. */
  async stitched(): Promise<Buffer> {
    const [{ width = USUAL_TILE, height = width } = {}] = this.info.tiles ?? [];
    for (
      let [across, down] = [width, height];
      across >= Math.min(width, SMALLEST_TILE);
      across >>= 1, down = Math.ceil(down / 2)
    ) {
      const page = this.allows(across, down) && (await this.stitchedFrom(across, down));
      if (page) return encodePng(page);
    }
    throw new TarmimError(`${this.base}: the server gives neither the whole image nor its tiles at full size`);
  }
}

function unlessRefused(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error;
}

async function fetchBytes({ url, service }: IiifImage, tiles: string): Promise<Buffer> {
  const stated = service && (await download(`${service}/info.json`, LIMITS.manifestBytes).catch(unlessRefused));
  if (service && stated) {
    const info = await naming(`${service}/info.json`, async () => infoSchema.parse(JSON.parse(stated.toString())));
    expectPixels(info.width, info.height);
    const server = new Service(service, info, tiles);
    return (await server.whole()) ?? server.stitched();
  }
  if (!url)
    throw new TarmimError(service ? `${service}: the server does not have this image` : 'the canvas has no image');
  const bytes = await download(url, LIMITS.downloadBytes);
  // An error page must not be kept for an image.
  await naming(url, () => decodePicture(bytes));
  return bytes;
}

/** The path of the image at its full size in the folder `cache`. Nothing that has arrived there is fetched again. */
export async function fetchIiifImage(image: IiifImage, cache: string): Promise<string> {
  const path = join(cache, sha256(`${image.service} ${image.url}`));
  if (existsSync(path)) return path;
  const tiles = `${path}.tiles`;
  await mkdir(tiles, { recursive: true });
  await writeAtomically(path, await fetchBytes(image, tiles));
  await rm(tiles, { recursive: true, force: true });
  return path;
}
