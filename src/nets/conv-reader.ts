import type { Ops } from '../engine/ops.ts';
import type { ReaderOutput } from './crnn.ts';
import { Layers, type Network } from './layers.ts';

/**
 * The critic: residual convolutions with no recurrence and no pooling. It sees a word or so at a time, so it judges
 * strokes and cannot lean on the sentence, and its gradient reaches every pixel. Its input is the reader's.
 */
export function convReader(classes: number): Network<ReaderOutput> {
  const layers = new Layers();
  const normed = { norm: true, gain: 0.5 };
  const stem = layers.conv('stem', 1, 32, { ...normed, kernel: 6, stride: 2 });
  const stages = [
    [layers.conv('down1', 32, 64, { ...normed, stride: 2 }), layers.conv('block1', 64, 64, normed)],
    [layers.conv('down2', 64, 96, { ...normed, stride: [2, 1] }), layers.conv('block2', 96, 96, normed)],
    [layers.conv('down3', 96, 128, { ...normed, stride: [2, 1] }), layers.conv('block3', 128, 128, normed)],
  ];
  const columns = layers.conv('columns', 128, 224, { ...normed, kernel: [3, 1], padding: 0 });
  const early = layers.conv('early', 224, classes, { kernel: [1, 3], gain: 0.2 });
  const context = [1, 2, 3, 1].map((step, i) =>
    layers.conv(`context${i + 1}`, 224, 224, { ...normed, kernel: [1, 3], dilation: [1, step] }),
  );
  const head = layers.conv('head', 224, classes, { kernel: 1, gain: 0.2 });

  function forward<T>(ops: Ops<T>, ink: T): Record<ReaderOutput, T> {
    let x = ops.relu(ops.conv(ink, stem));
    for (const [down, block] of stages) {
      x = ops.relu(ops.conv(x, down));
      x = ops.relu(ops.add(x, ops.conv(x, block)));
    }
    const features = ops.relu(ops.conv(x, columns));
    x = features;
    for (const layer of context) x = ops.add(x, ops.dropout(ops.relu(ops.conv(x, layer)), 0.15));
    return { scores: ops.float32(ops.conv(x, head)), early: ops.float32(ops.conv(features, early)) };
  }
  return { parameters: layers.parameters, forward };
}
