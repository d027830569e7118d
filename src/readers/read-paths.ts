import { readFile } from 'node:fs/promises';
import { mapInOrder } from '../base/concurrency.ts';
import { messageOf, TarmimError } from '../base/errors.ts';
import { decodePicture } from '../formats/picture.ts';
import { looksLikeLine } from '../image/line-height.ts';
import { type Raster, toRgb } from '../image/raster.ts';
import type { Reader } from './reader.ts';

/** Wider than any line of writing, in heights. */
const MAX_ASPECT = 500;

export type LineRead = { text?: string } | { error: string };

export async function decodeLine(file: Uint8Array): Promise<Raster> {
  const line = toRgb((await decodePicture(file)).pixels);
  if (!looksLikeLine(line) || line.width > MAX_ASPECT * line.height) {
    throw new TarmimError(`expected one line of writing, got an image of ${line.width} × ${line.height}`);
  }
  return line;
}

export async function readPaths(reader: Reader, paths: string[]): Promise<LineRead[]> {
  const decoded = await mapInOrder(paths, 4, (path) => readFile(path).then(decodeLine).catch(messageOf));
  const texts = await reader.read(decoded.filter((line) => typeof line !== 'string'));
  return decoded.map((line) => (typeof line === 'string' ? { error: line } : { text: texts.shift() }));
}
