import crc32 from 'crc-32';

/** The signature and the header chunk, which must come first. */
const HEADER_BYTES = 33;

/** Puts a chunk straight after the header, which is where a colour profile belongs. */
export function withPngChunk(png: Buffer, type: string, data: Buffer): Buffer {
  const [length, body, sum] = [Buffer.alloc(4), Buffer.concat([Buffer.from(type), data]), Buffer.alloc(4)];
  length.writeUInt32BE(data.length);
  sum.writeInt32BE(crc32.buf(body));
  return Buffer.concat([png.subarray(0, HEADER_BYTES), length, body, sum, png.subarray(HEADER_BYTES)]);
}
