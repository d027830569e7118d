import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TarmimError } from '../base/errors.ts';
import { stemOf } from '../base/files.ts';
import { readRgb } from '../formats/picture.ts';
import { boxBlur, weightedBlur } from '../image/blur.ts';
import { tonesOf } from '../image/levels.ts';
import { channelOf, clamped, copyOf, inverted, type Raster, toGrey } from '../image/raster.ts';

/** A page's ink mask lies beside it as `<stem>.ink.png`, with the ink black. */
export const MASK_ENDING = '.ink.png';

/** The level that a ground's own paper is stored at, which leaves room for paler patches. */
export const GROUND_PAPER = 220;

export function findInkMask(page: string): string | undefined {
  const path = join(dirname(page), stemOf(page) + MASK_ENDING);
  return existsSync(path) ? path : undefined;
}

/** 255 on ink. */
export async function readInkMask(path: string, page: Raster): Promise<Raster> {
  const mask = toGrey(await readRgb(path));
  if (mask.width !== page.width || mask.height !== page.height) {
    const [expected, got] = [page, mask].map(({ width, height }) => `${width} × ${height}`);
    throw new TarmimError(`${path}: expected a mask of its page's size, ${expected}, got ${got}`);
  }
  return inverted(mask);
}

/** The page with its own writing taken off and its paper's colour divided out: real stains and real bleed-through. */
export function liftGround(page: Raster, ink: Raster): Raster {
  const near = boxBlur(Float32Array.from(ink.data), page.width, 3);
  const bare = near.map((amount) => (amount < 2 ? 1 : 0));
  const paper = tonesOf(page).paper;
  const ground = copyOf(page);
  const pixels = clamped(ground.data);
  for (let c = 0; c < 3; c++) {
    const own = channelOf(page, c).data;
    const around = weightedBlur(own, bare, page.width, 9, paper[c]);
    for (let i = 0; i < own.length; i++) pixels[3 * i + c] = (GROUND_PAPER * (bare[i] ? own[i] : around[i])) / paper[c];
  }
  return ground;
}
