/** The ways that weight files store numbers, by their safetensors names. */
export const BYTES_PER_VALUE = { F64: 8, F32: 4, F16: 2, BF16: 2, I64: 8, I32: 4, U8: 1, BOOL: 1 } as const;
export type StoredType = keyof typeof BYTES_PER_VALUE;

export function toFloat32(bytes: Uint8Array, type: StoredType): Float32Array {
  // A copy, since typed arrays must be aligned.
  const { buffer } = new Uint8Array(bytes);
  switch (type) {
    case 'F32':
      return new Float32Array(buffer);
    case 'F64':
      return new Float32Array(new Float64Array(buffer));
    case 'F16':
      return new Float32Array(new Float16Array(buffer));
    case 'BF16':
      return new Float32Array(new Uint32Array(new Uint16Array(buffer)).map((bits) => bits << 16).buffer);
    case 'I64':
      return Float32Array.from(new BigInt64Array(buffer), Number);
    case 'I32':
      return new Float32Array(new Int32Array(buffer));
    default:
      return new Float32Array(bytes);
  }
}
