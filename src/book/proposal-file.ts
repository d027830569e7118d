import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { deflate, inflate } from 'node:zlib';
import { blankRaster, copyOf, type Raster } from '../image/raster.ts';
import { type Findings, type Proposal, toWorkingScale } from '../restore/propose.ts';

const [CHANGED, LOST] = [1, 2];

/** A line of JSON, then deflated: a flag for each working pixel, and the colour of each one that changed. */
export async function encodeProposal(key: string, { before, restored, lost, ...findings }: Proposal): Promise<Buffer> {
  const [from, to, count] = [before.data, restored.data, lost.data.length];
  const body = new Uint8Array(4 * count);
  let end = count;
  for (let i = 0, at = 0; i < count; i++, at += 3) {
    if (lost.data[i]) body[i] = LOST;
    if (from[at] === to[at] && from[at + 1] === to[at + 1] && from[at + 2] === to[at + 2]) continue;
    body[i] |= CHANGED;
    for (let c = at; c < at + 3; c++) body[end++] = to[c];
  }
  const packed = await promisify(deflate)(body.subarray(0, end), { level: 1, chunkSize: 1 << 20 });
  return Buffer.concat([Buffer.from(`${JSON.stringify({ key, findings })}\n`), packed]);
}

/** The proposal at `path`, if it is whole and was made for `key`. It is only a saving, so anything else gives nothing. */
export async function readProposal(path: string, key: string, scan: Raster): Promise<Proposal | undefined> {
  try {
    const file = await readFile(path);
    const split = file.indexOf('\n');
    const header: { key: string; findings: Findings } = JSON.parse(file.toString('utf8', 0, split));
    if (header.key !== key) return undefined;
    const [before, body] = await Promise.all([
      toWorkingScale(scan, header.findings),
      promisify(inflate)(file.subarray(split + 1), { chunkSize: 1 << 20 }),
    ]);
    const [restored, lost] = [copyOf(before), blankRaster(before.width, before.height, 1)];
    for (let i = 0, from = lost.data.length; i < lost.data.length; i++) {
      if (body[i] & LOST) lost.data[i] = 255;
      if (body[i] & CHANGED) for (let c = 3 * i; c < 3 * i + 3; c++) restored.data[c] = body[from++];
    }
    return { ...header.findings, before, restored, lost };
  } catch {
    return undefined;
  }
}
