import { clamp } from '../base/numbers.ts';
import type { Ops } from '../engine/ops.ts';
import type { Colour } from '../image/raster.ts';
import { type CompactShape, compactBody } from './compact.ts';
import type { Network } from './layers.ts';

/** `ink`, `red` and `lost` are logits. */
export type ReadingOutput = 'restored' | 'ink' | 'red' | 'lost';

/** The paper of a reading copy. It stays clear of pure white, which marks the outside of a polygon crop. */
export const READING_PAPER: Colour = [247, 244, 236];

/** The share of the paper's light that the two inks of a reading copy take. */
const BLACK: Colour = [0.88, 0.89, 0.89];
const RED: Colour = [0.24, 0.85, 0.86];

/** How far the input's differences from its paper are multiplied, where its ink takes the share `contrast` of the light. */
export function readingStretch(contrast: number): number {
  // Below a tenth there is no writing, and grain must not be blown up into strokes.
  return clamp(Math.min(0.7 / Math.max(0.01, contrast), 20 * contrast - 1), 1, 3);
}

/** Paper is 1. `ink` and `red` run from 0 to 1. */
export function drawInk<T>(ops: Ops<T>, ink: T, red: T): T {
  const channels = BLACK.map((black, c) => ops.mul(ink, ops.affine(red, black - RED[c], -black)));
  return ops.affine(ops.concat(channels), 1, 1);
}

/**
 * The reading look, on the compact restorer's body. It says only how much ink each pixel holds and whether that ink is
 * red, so its paper is even and its ink is of one strength whatever came in.
 */
export function reading(shape: CompactShape): Network<ReadingOutput> {
  const body = compactBody(shape);
  function forward<T>(ops: Ops<T>, image: T): Record<ReadingOutput, T> {
    const { centred, maps } = body.forward(ops, image);
    const [colour, , gain, offset, loss] = ops.split(maps, [1, 2, 1, 1, 1]);
    // The input's own green, which black and red ink both take, sets the stroke's edge at full resolution.
    const detail = ops.mul(ops.split(centred, [1, 1, 1])[1], gain);
    const [ink, red, lost] = [ops.add(detail, offset), colour, loss].map((map) => ops.affine(map, 4, 0));
    // A slight doubt leaves no ghost.
    const [amount, redness] = [ink, red].map((logit) => ops.clamp(ops.affine(ops.sigmoid(logit), 1.2, -0.1), 0, 1));
    return { restored: drawInk(ops, amount, redness), ink, red, lost };
  }
  return { parameters: body.parameters, forward };
}
