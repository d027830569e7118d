import { HTTPException } from 'hono/http-exception';
import { clipBox } from '../image/raster.ts';
import { toSharp } from '../image/resize.ts';
import type { Choices } from '../restore/render.ts';
import type { PageView } from './page-view.ts';
import { type Layer, TILE_SIZE } from './protocol.ts';

export interface TilePlace {
  /** How many times the page is halved. */
  halvings: number;
  column: number;
  row: number;
}

/** At full size a tile is lossless, so that what is inspected is what is exported. */
export async function tileOf(
  view: PageView,
  layer: Layer,
  choices: Choices,
  { halvings, column, row }: TilePlace,
): Promise<{ bytes: Buffer; type: string }> {
  const [across, down] = [view.scan.width, view.scan.height].map((length) => Math.ceil(length / 2 ** halvings));
  const [left, top] = [column * TILE_SIZE, row * TILE_SIZE];
  const [width, height] = [Math.min(TILE_SIZE, across - left), Math.min(TILE_SIZE, down - top)];
  if (width < 1 || height < 1) throw new HTTPException(404, { message: 'the page has no such tile' });
  const image = view.layer(layer, choices, across);
  const [x, y] = [image.width / across, image.height / down];
  const part = {
    left: Math.round(left * x),
    top: Math.round(top * y),
    width: Math.round(width * x),
    height: Math.round(height * y),
  };
  const tile = toSharp(image).extract(clipBox(part, image)).resize(width, height, { fit: 'fill', kernel: 'cubic' });
  if (halvings === 0 || layer === 'changes')
    return { bytes: await tile.png({ compressionLevel: 1 }).toBuffer(), type: 'image/png' };
  return {
    bytes: await tile.jpeg({ quality: 90, chromaSubsampling: '4:4:4', optimiseCoding: false }).toBuffer(),
    type: 'image/jpeg',
  };
}
