import type { Ops } from '../engine/ops.ts';
import { Layers, type Network } from './layers.ts';

/** Scores for each class at each 4 px of the line. `early` comes from the convolutions alone, to speed up training. */
export type ReaderOutput = 'scores' | 'early';

/** The reader: convolutions, then two bidirectional LSTMs. Its input is one channel, 48 px high. */
export function crnn(classes: number): Network<ReaderOutput> {
  const layers = new Layers();
  const normed = { norm: true, gain: 0.5 };
  const stem = layers.conv('stem', 1, 32, { ...normed, kernel: 4, stride: 2 });
  const strokes = layers.conv('strokes', 32, 64, { ...normed, stride: 2 });
  const parts = [layers.conv('parts1', 64, 64, normed), layers.conv('parts2', 64, 96, normed)];
  const letters = [layers.conv('letters1', 96, 96, normed), layers.conv('letters2', 96, 128, normed)];
  const columns = layers.conv('columns', 128, 192, { ...normed, padding: [0, 1] });
  const early = layers.conv('early', 192, classes, { kernel: [1, 3], gain: 0.2 });
  const context = [layers.lstm('context1', 192, 128), layers.lstm('context2', 256, 128)];
  const head = layers.conv('head', 256, classes, { kernel: 1, gain: 0.2 });

  function forward<T>(ops: Ops<T>, ink: T): Record<ReaderOutput, T> {
    let x = ops.relu(ops.conv(ops.relu(ops.conv(ink, stem)), strokes));
    for (const stage of [parts, letters]) {
      for (const layer of stage) x = ops.relu(ops.conv(x, layer));
      x = ops.maxPool(x, [2, 1]);
    }
    const features = ops.dropout(ops.relu(ops.conv(x, columns)), 0.1);
    x = ops.dropout(ops.lstm(features, context[0]), 0.15);
    x = ops.dropout(ops.add(x, ops.lstm(x, context[1])), 0.15);
    return { scores: ops.float32(ops.conv(x, head)), early: ops.float32(ops.conv(features, early)) };
  }
  return { parameters: layers.parameters, forward };
}
