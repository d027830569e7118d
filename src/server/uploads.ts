import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, rm, statfs } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { HTTPException } from 'hono/http-exception';
import { workingPath } from '../book/records.ts';
import { isImageName } from '../formats/image-files.ts';

const MAX_FILE_BYTES = 4e9;
/** An upload may not take the last of the disk, which its results will need. */
const KEPT_FREE_BYTES = 5e8;

export const BATCH = /^[0-9a-f-]{36}$/;

/** Stores one dropped file, under its own relative name, in the batch's folder. It appears whole or not at all. */
export async function storeUpload(
  folder: string,
  batch: string,
  name: string,
  request: IncomingMessage,
): Promise<void> {
  const parts = name.split('/');
  if (!BATCH.test(batch) || parts.some((part) => !part || part.startsWith('.') || /[\\\0]/.test(part)))
    throw new HTTPException(400, { message: 'the name must be a plain path, with no hidden or parent folder' });
  if (!isImageName(name) && !/\.(pdf|zip|xml|alto|json)$/i.test(name))
    throw new HTTPException(415, { message: 'expected an image, a PDF, a ZIP, ALTO or PAGE XML, or a IIIF manifest' });
  // Node reads no more of a body than its stated length.
  const size = Number(request.headers['content-length']);
  if (Number.isNaN(size)) throw new HTTPException(411, { message: 'the upload must state its length' });
  if (size > MAX_FILE_BYTES)
    throw new HTTPException(413, {
      message: `expected at most ${MAX_FILE_BYTES / 1e9} GB: give larger files to tarmim restore`,
    });
  const { bavail, bsize } = await statfs(folder);
  if (size > bavail * bsize - KEPT_FREE_BYTES) throw new HTTPException(507, { message: 'the disk has no room for it' });

  const path = workingPath(folder, 'uploads', batch, ...parts);
  if (existsSync(path)) throw new HTTPException(409, { message: 'another file of that name came with it' });
  const partial = join(dirname(path), `.${randomUUID()}`);
  await mkdir(dirname(path), { recursive: true });
  try {
    await pipeline(request, createWriteStream(partial));
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}
