import { crc32 } from 'node:zlib';

/** The signature and the header chunk, which must come first. */
const HEADER_BYTES = 33;

function chunkOf(type: string, data: Buffer): Buffer[] {
  const [length, body, sum] = [Buffer.alloc(4), Buffer.concat([Buffer.from(type), data]), Buffer.alloc(4)];
  length.writeUInt32BE(data.length);
  sum.writeUInt32BE(crc32(body));
  return [length, body, sum];
}

/** Puts chunks, by their types, straight after the header, which is where a colour profile belongs. */
export function withPngChunks(png: Buffer, chunks: Record<string, Buffer | undefined>): Buffer {
  const added = Object.entries(chunks).flatMap(([type, data]) => (data ? chunkOf(type, data) : []));
  return added.length ? Buffer.concat([png.subarray(0, HEADER_BYTES), ...added, png.subarray(HEADER_BYTES)]) : png;
}
