import type { Conv, Ops } from '../engine/ops.ts';
import { Layers, type Network } from './layers.ts';

/** The default first. `tanh` is mapped to [0, 1]; `residual` adds the head's output to the input. */
export const ACTIVATIONS = ['sigmoid', 'tanh', 'none', 'residual'] as const;

/** `base` and `depth` are published. The rest is inferred, so a checkpoint may turn out to need another reading. */
export interface UnetShape {
  base: number;
  depth: number;
  /** Whether the 3 × 3 convolutions have biases. */
  bias: boolean;
  norm: 'batch' | 'instance' | 'instance-affine' | 'none';
  concat: 'skip-first' | 'skip-last';
  activation: (typeof ACTIVATIONS)[number];
}

/** How far, in pixels, an input pixel can affect the output. An instance norm sees the whole image. */
export function unetReach({ depth, norm }: UnetShape): number {
  return norm.startsWith('instance') ? Number.POSITIVE_INFINITY : 7 * 2 ** depth - 5;
}

export function activate<T>(ops: Ops<T>, activation: UnetShape['activation'], head: T, image: T): T {
  if (activation === 'none') return head;
  if (activation === 'residual') return ops.add(image, head);
  // (tanh y + 1) / 2 = sigmoid 2y
  return ops.sigmoid(activation === 'tanh' ? ops.affine(head, 2, 0) : head);
}

/** The published generator, the textbook U-Net: 31,037,763 parameters at base 64 and depth 4. */
export function unet({ base, depth, bias, norm, concat, activation }: UnetShape): Network<'restored'> {
  const layers = new Layers();
  const twoConvs = (name: string, inputs: number, outputs: number): Conv[] =>
    [inputs, outputs].map((from, i) => {
      // PyTorch's own first weights are this much smaller than those that keep the variance.
      const layer = layers.conv(`${name}.conv${i + 1}`, from, outputs, {
        bias,
        norm: norm === 'batch',
        gain: Math.sqrt(1 / 6),
      });
      if (norm === 'instance-affine') layers.scaleAndShift(`${layer.name}_norm`, outputs);
      return layer;
    });
  const encoder = Array.from({ length: depth + 1 }, (_, level) =>
    twoConvs(`down${level}`, level ? base << (level - 1) : 3, base << level),
  );
  const decoder = Array.from({ length: depth }, (_, i) => {
    const level = depth - 1 - i;
    const width = base << level;
    return { up: layers.upConv(`up${level}.up`, 2 * width, width), convs: twoConvs(`up${level}`, 2 * width, width) };
  });
  const head = layers.conv('head', base, 3, { kernel: 1, gain: Math.sqrt(1 / 6) });

  function forward<T>(ops: Ops<T>, image: T): { restored: T } {
    const through = (input: T, convs: Conv[]): T =>
      convs.reduce((x, layer) => {
        const y = ops.conv(x, layer);
        const affine = norm === 'instance-affine' ? `${layer.name}_norm` : undefined;
        return ops.relu(norm.startsWith('instance') ? ops.instanceNorm(y, layer.outputs, affine) : y);
      }, input);

    const skips: T[] = [];
    let x = through(image, encoder[0]);
    for (const convs of encoder.slice(1)) {
      skips.push(x);
      x = through(ops.maxPool(x, [2, 2]), convs);
    }
    for (const { up, convs } of decoder) {
      const parts = [skips.pop() as T, ops.upConv(x, up)];
      x = through(ops.concat(concat === 'skip-first' ? parts : parts.reverse()), convs);
    }
    return { restored: activate(ops, activation, ops.float32(ops.conv(x, head)), image) };
  }
  return { parameters: layers.parameters, forward };
}
