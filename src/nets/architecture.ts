import { z } from 'zod';
import type { Ops } from '../engine/ops.ts';
import { compact, compactReach } from './compact.ts';
import { convReader } from './conv-reader.ts';
import { crnn } from './crnn.ts';
import type { Network } from './layers.ts';
import { reading } from './reading.ts';
import { ACTIVATIONS, unet, unetReach } from './unet.ts';

const counts = z.array(z.int().min(0).max(16));

const compactSchema = z
  .strictObject({
    kind: z.enum(['compact', 'reading']),
    widths: z.array(z.int().min(1).max(1024)).min(2).max(6),
    down: counts,
    up: counts,
  })
  .refine(({ widths, down, up }) => down.length === widths.length && up.length === widths.length - 1, {
    message: 'expected one count in down for each width, and one fewer in up',
  });

const unetSchema = z.strictObject({
  kind: z.literal('unet'),
  base: z.int().min(1).max(256),
  depth: z.int().min(1).max(6),
  bias: z.boolean().default(false),
  norm: z.enum(['batch', 'instance', 'instance-affine', 'none']).default('batch'),
  concat: z.enum(['skip-first', 'skip-last']).default('skip-first'),
  activation: z.enum(ACTIVATIONS).default('sigmoid'),
});

export const restorerSchema = z.discriminatedUnion('kind', [compactSchema, unetSchema]);
export const readerSchema = z.strictObject({ kind: z.enum(['crnn', 'conv-reader']), alphabet: z.string().min(1) });
export const architectureSchema = z.union([restorerSchema, readerSchema]);

export type RestorerArchitecture = z.infer<typeof restorerSchema>;
export type ReaderArchitecture = z.infer<typeof readerSchema>;
export type Architecture = z.infer<typeof architectureSchema>;

export function isReader(architecture: Architecture): architecture is ReaderArchitecture {
  return 'alphabet' in architecture;
}

export function readerNetwork({ kind, alphabet }: ReaderArchitecture): ReturnType<typeof crnn> {
  // Class 0 is CTC's blank.
  return (kind === 'crnn' ? crnn : convReader)([...alphabet].length + 1);
}

/** Only the compact network has a gate and `altered`, only the reading one has `ink` and `red`, and both have `lost`. */
export interface RestorerNetwork extends Pick<Network, 'parameters'> {
  forward<T>(ops: Ops<T>, image: T): { restored: T } & Partial<Record<'gate' | 'altered' | 'lost' | 'ink' | 'red', T>>;
  /** The input's height and width must be multiples of this. */
  multiple: number;
  /** How far, in pixels, an input pixel can affect the output. */
  reach: number;
}

export function restorerNetwork(architecture: RestorerArchitecture): RestorerNetwork {
  if (architecture.kind === 'unet')
    return { ...unet(architecture), multiple: 2 ** architecture.depth, reach: unetReach(architecture) };
  const network = (architecture.kind === 'compact' ? compact : reading)(architecture);
  return { ...network, multiple: 2 ** architecture.widths.length, reach: compactReach(architecture) };
}

export function networkOf(architecture: Architecture): Network {
  return isReader(architecture) ? readerNetwork(architecture) : restorerNetwork(architecture);
}
