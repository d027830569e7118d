import type { Conv, Ops } from '../engine/ops.ts';
import { Layers, type Network } from './layers.ts';

/** `altered` and `lost` are logits of the two damage masks; `gate` is 0 wherever the input comes back untouched. */
export type CompactOutput = 'restored' | 'gate' | 'altered' | 'lost';

export interface CompactShape {
  /** Channels at 1/2, 1/4, 1/8, … of the input's size. */
  widths: number[];
  /** Residual blocks at each of those levels, on the way down and on the way up. */
  down: number[];
  up: number[];
}

/** How far, in pixels, an input pixel can affect the output. */
export function compactReach({ widths, down, up }: CompactShape): number {
  // Two 3 × 3 convolutions a block, the head, and the coarsest cell itself.
  return widths.reduce(
    (reach, _, level) => reach + 2 * (down[level] + (up[level] ?? 0)) * 2 ** (level + 1),
    3 + 2 ** widths.length,
  );
}

/** Brings the input to about unit variance. */
const SPREAD = 2.5;
/** With no norm, plain ReLUs at the coarse levels die early in training, and drifting biases hasten it. */
const LEAK = 0.1;

type Block = [Conv, Conv];

/**
 * A residual U-Net that starts at half resolution, and gives six maps at full resolution. It has no norm, so no pixel
 * depends on anything beyond its receptive field, in training or after. Its input is the image divided by the colour of
 * its paper, so that clean paper is 1; `centred` is that with paper at 0.
 */
export function compactBody({ widths, down, up }: CompactShape): Network<'centred' | 'maps'> {
  const layers = new Layers();
  const blocks = (name: string, level: number, width: number, count: number): Block[] =>
    Array.from({ length: count }, (_, i) => [
      layers.conv(`${name}.block${i}.a`, width, width, { bias: level < 2 }),
      layers.conv(`${name}.block${i}.b`, width, width, { gain: 0.1, bias: false }),
    ]);
  const encoder = widths.map((width, level) => ({
    enter: layers.conv(`down${level}.enter`, widths[level - 1] ?? 3, width, {
      kernel: level === 0 ? 4 : 2,
      stride: 2,
      bias: level === 0,
    }),
    blocks: blocks(`down${level}`, level, width, down[level]),
  }));
  const decoder = widths.slice(0, -1).map((width, level) => ({
    enter: layers.conv(`up${level}.enter`, widths[level + 1], width, { kernel: 1, gain: 0.5, bias: false }),
    blocks: blocks(`up${level}`, level, width, up[level]),
  }));
  const head = layers.conv('head', widths[0], 6 * 4, { gain: 0 });

  function forward<T>(ops: Ops<T>, image: T): Record<'centred' | 'maps', T> {
    const through = (input: T, stack: Block[]): T =>
      stack.reduce((x, [a, b]) => ops.add(x, ops.conv(ops.leakyRelu(ops.conv(x, a), LEAK), b)), input);

    const centred = ops.affine(image, SPREAD, -SPREAD);
    const skips: T[] = [];
    let x = centred;
    for (const level of encoder) {
      x = through(ops.conv(x, level.enter), level.blocks);
      skips.push(x);
    }
    for (let level = decoder.length - 1; level >= 0; level--) {
      x = ops.add(skips[level], ops.upsample(ops.conv(x, decoder[level].enter)));
      x = through(x, decoder[level].blocks);
    }
    return { centred, maps: ops.float32(ops.pixelShuffle(ops.conv(x, head))) };
  }
  return { parameters: layers.parameters, forward };
}

/**
 * The shipped restorer. Its output is on its input's scale:
 *
 *   restored = input + gate × (gain × (input − 1) + offset)
 *
 * The gain lets a stain or a faded stroke keep the input's own detail; a gain of −1 replaces it with paper.
 */
export function compact(shape: CompactShape): Network<CompactOutput> {
  const body = compactBody(shape);
  function forward<T>(ops: Ops<T>, image: T): Record<CompactOutput, T> {
    const { centred, maps } = body.forward(ops, image);
    const [offset, gain, ...masks] = ops.split(maps, [3, 1, 1, 1]);
    const [altered, lost] = masks.map((map) => ops.affine(map, 4, 0));
    // Shut below a probability of 0.2, wide open above 0.6.
    const gate = ops.clamp(ops.affine(ops.sigmoid(altered), 2.5, -0.5), 0, 1);
    const correction = ops.add(ops.mul(centred, gain), offset);
    return { restored: ops.add(image, ops.mul(correction, ops.affine(gate, 1 / SPREAD, 0))), gate, altered, lost };
  }
  return { parameters: body.parameters, forward };
}
