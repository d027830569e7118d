import { z } from 'zod';
import { TarmimError } from '../base/errors.ts';
import { type FloatArray, sizeOf } from '../base/numbers.ts';
import { BYTES_PER_VALUE, type StoredType, toFloat32 } from './number-types.ts';

export interface Safetensors {
  tensors: Map<string, FloatArray>;
  metadata: Record<string, string>;
}

const entrySchema = z.object({
  dtype: z.enum(Object.keys(BYTES_PER_VALUE) as StoredType[]),
  shape: z.array(z.int().nonnegative()),
  data_offsets: z.tuple([z.int().nonnegative(), z.int().nonnegative()]),
});

export function isSafetensors(bytes: Buffer): boolean {
  return bytes.length > 9 && bytes[8] === '{'.charCodeAt(0) && bytes.readBigUInt64LE() <= bytes.length - 8;
}

/** Every tensor comes back as float32, in the order of the header. */
export function decodeSafetensors(bytes: Buffer): Safetensors {
  if (!isSafetensors(bytes)) throw new TarmimError('not a safetensors file');
  const start = 8 + Number(bytes.readBigUInt64LE());
  const { __metadata__: metadata = {}, ...entries } = JSON.parse(bytes.toString('utf8', 8, start));
  const tensors = new Map<string, FloatArray>();
  for (const [name, entry] of Object.entries(entries)) {
    const parsed = entrySchema.safeParse(entry);
    if (!parsed.success) throw new TarmimError(`tensor ${name}: ${z.prettifyError(parsed.error)}`);
    const { dtype, shape, data_offsets: offsets } = parsed.data;
    const stored = bytes.subarray(start + offsets[0], start + offsets[1]);
    if (stored.length !== sizeOf(shape) * BYTES_PER_VALUE[dtype]) {
      throw new TarmimError(`tensor ${name} is cut short: the file is incomplete`);
    }
    tensors.set(name, { data: toFloat32(stored, dtype), shape });
  }
  return { tensors, metadata };
}

/** The file's bytes, in pieces, so that large weights are not copied. */
export function encodeSafetensors({ tensors, metadata }: Safetensors): Uint8Array[] {
  const header: Record<string, unknown> = { __metadata__: metadata };
  let offset = 0;
  const pieces = [...tensors].map(([name, { data, shape }]) => {
    header[name] = { dtype: 'F32', shape, data_offsets: [offset, offset + data.byteLength] };
    offset += data.byteLength;
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  });
  const json = Buffer.from(JSON.stringify(header));
  const prefix = Buffer.alloc(8 + Math.ceil(json.length / 8) * 8, ' ');
  prefix.writeBigUInt64LE(BigInt(prefix.length - 8));
  json.copy(prefix, 8);
  return [prefix, ...pieces];
}
