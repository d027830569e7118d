import { createRequire } from 'node:module';
import { TarmimError } from '../base/errors.ts';
import { expectPixels, LIMITS } from './limits.ts';
import type { DecodeOptions, Picture } from './picture-types.ts';
import { saysRestored } from './provenance.ts';

interface Decoder {
  getEncodedBuffer(length: number): Uint8Array;
  decode(): void;
  getDecodedBuffer(): Uint8Array;
  getFrameInfo(): { width: number; height: number; bitsPerSample: number; componentCount: number; isSigned: boolean };
}

type Codec = (hooks: {
  print(line: string): void;
  printErr(line: string): void;
}) => Promise<{ J2KDecoder: new () => Decoder }>;

/** The contents of a JP2 file's boxes by type, with those inside its header boxes. A bare codestream has none. */
function boxesOf(bytes: Buffer, found = new Map<string, Buffer>()): Map<string, Buffer> {
  for (let at = 0; at + 8 <= bytes.length;) {
    const stated = bytes.readUInt32BE(at);
    const header = stated === 1 ? 16 : 8;
    const length = stated === 1 ? Number(bytes.readBigUInt64BE(at + 8)) : stated || bytes.length - at;
    if (length < header) break;
    const [type, content] = [bytes.toString('latin1', at + 4, at + 8), bytes.subarray(at + header, at + length)];
    if (type === 'jp2h' || type === 'res ') boxesOf(content, found);
    else if (!found.has(type)) found.set(type, content);
    at += length;
  }
  return found;
}

/** A resolution box holds two fractions and two powers of ten, the vertical one first, in pixels a metre. */
function dpiOf(box?: Buffer): number | undefined {
  return box && Math.round((0.0254 * box.readUInt16BE(4) * 10 ** box.readInt8(9)) / box.readUInt16BE(6));
}

export async function decodeJpeg2000(file: Uint8Array, admit?: DecodeOptions['admit']): Promise<Picture> {
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.length);
  const boxes = bytes[0] === 0xff ? new Map([['jp2c', bytes]]) : boxesOf(bytes);
  const stream = boxes.get('jp2c');
  if (!stream || stream.length < 42) throw new TarmimError('the JPEG 2000 file is cut short');
  const [width, height] = [8, 12].map((at) => stream.readUInt32BE(at) - stream.readUInt32BE(at + 8));
  expectPixels(width, height, LIMITS.wasmPixels);
  // The decoder gives back whatever it has read, and a page would silently lose its foot.
  if (stream.lastIndexOf(Buffer.of(0xff, 0xd9)) < stream.length - 16)
    throw new TarmimError('the JPEG 2000 file is cut short');
  await admit?.(width * height);

  const complaints: string[] = [];
  const print = (line: string): void =>
    void (line.includes('ERROR') && complaints.push(line.replace(/^\[ERROR\] */, '')));
  // A new instance each time: its memory never shrinks, and a fault leaves it unusable.
  const codec: Codec = createRequire(import.meta.url)('@cornerstonejs/codec-openjpeg/decodewasmjs');
  const decoder = new (await codec({ print, printErr: print })).J2KDecoder();
  decoder.getEncodedBuffer(bytes.length).set(bytes);
  try {
    decoder.decode();
  } catch (error) {
    complaints.push(`${error}`);
  }
  const { bitsPerSample: bits, componentCount: channels, isSigned } = decoder.getFrameInfo();
  if (complaints.length) throw new TarmimError(`the JPEG 2000 file cannot be decoded: ${complaints[0]}`);
  const { buffer } = new Uint8Array(decoder.getDecodedBuffer());
  const data = bits > 8 ? new Uint16Array(buffer) : new Uint8Array(buffer);
  if (isSigned || bits > 16 || ![1, 3].includes(channels) || data.length !== width * height * channels)
    throw new TarmimError(
      `expected a grey or RGB JPEG 2000 of up to 16 unsigned bits, got ${channels} channels of ${bits}: save it as TIFF`,
    );
  const stretch = (bits > 8 ? 65535 : 255) / (2 ** bits - 1);
  if (stretch !== 1) for (let i = 0; i < data.length; i++) data[i] = data[i] * stretch + 0.5;

  const colour = boxes.get('colr');
  return {
    pixels: { width, height, channels, data },
    output: 'png',
    dpi: dpiOf(boxes.get('resc') ?? boxes.get('resd')),
    // Methods 2 and 3 hold an ICC profile; method 1 names a standard space.
    profile: colour && colour[0] > 1 ? Buffer.from(colour.subarray(3)) : undefined,
    restoration: saysRestored(boxes.get('uuid')),
  };
}
