import { type FloatArray, sum, zeros } from '../../base/numbers.ts';
import {
  type Conv,
  LSTM_DIRECTIONS,
  type Lstm,
  NORM_EPSILON,
  named,
  type Ops,
  type Pair,
  type UpConv,
  type Weights,
} from '../ops.ts';
import type { Attributes, Graph } from './graph.ts';

/** ONNX orders an LSTM's gates input, output, forget, cell; PyTorch orders them input, forget, cell, output. */
const ONNX_GATES = [0, 3, 1, 2];

export function geometryOf({ kernel, stride, padding, dilation }: Conv): Attributes {
  return { kernel_shape: kernel, strides: stride, pads: [...padding, ...padding], dilations: dilation };
}

/** Writes a network down as an ONNX graph, with batch norm folded into the convolutions. */
export class OnnxOps implements Ops<string> {
  protected readonly graph: Graph;
  private readonly weights: Weights;

  constructor(graph: Graph, weights: Weights) {
    this.graph = graph;
    this.weights = weights;
  }

  private values(layer: string, part: string): Float32Array {
    return named(this.weights, `${layer}.${part}`).data;
  }

  /** A size of 0 keeps that axis's own, and −1 takes what is left. */
  private reshape(x: string, ...shape: number[]): string {
    return this.graph.node('Reshape', [x, this.graph.integers(...shape)]);
  }

  /** ONNX Runtime is several times as quick where `perm` moves a single axis. */
  private moved(x: string, perm: number[]): string {
    return this.graph.node('Transpose', [x], { perm });
  }

  private biasOf(layer: UpConv): Float32Array {
    return layer.bias ? this.values(layer.name, 'bias').slice() : new Float32Array(layer.outputs);
  }

  // γ (Wx + b − μ) / σ + β  =  (γ/σ) W x + (γ/σ)(b − μ) + β
  protected folded(layer: Conv): FloatArray[] {
    let { data, shape } = named(this.weights, `${layer.name}.weight`);
    const bias = this.biasOf(layer);
    const { norm } = layer;
    if (norm) {
      const [gamma, beta, mean, variance] = ['weight', 'bias', 'running_mean', 'running_var'].map((part) =>
        this.values(norm, part),
      );
      const size = data.length / layer.outputs;
      data = data.slice();
      for (let output = 0; output < layer.outputs; output++) {
        const scale = gamma[output] / Math.sqrt(variance[output] + NORM_EPSILON);
        for (let i = output * size; i < (output + 1) * size; i++) data[i] *= scale;
        bias[output] = scale * (bias[output] - mean[output]) + beta[output];
      }
    }
    return [
      { data, shape },
      { data: bias, shape: [layer.outputs] },
    ];
  }

  conv(x: string, layer: Conv): string {
    return this.graph.node(
      'Conv',
      [x, ...this.folded(layer).map((array) => this.graph.floats(array))],
      geometryOf(layer),
    );
  }

  // As a 1 × 1 convolution and a shuffle, which ONNX Runtime runs much faster than ConvTranspose.
  upConv(x: string, layer: UpConv): string {
    const source = this.values(layer.name, 'weight');
    const sourceBias = this.biasOf(layer);
    const outputs = layer.outputs * 4;
    const weight = zeros(outputs, layer.inputs, 1, 1);
    const bias = zeros(outputs);
    for (let output = 0; output < outputs; output++) {
      bias.data[output] = sourceBias[output >> 2];
      for (let i = 0; i < layer.inputs; i++) weight.data[output * layer.inputs + i] = source[i * outputs + output];
    }
    return this.pixelShuffle(this.graph.node('Conv', [x, this.graph.floats(weight), this.graph.floats(bias)]));
  }

  instanceNorm(x: string, channels: number, name?: string): string {
    const scale = name ? this.values(name, 'weight') : new Float32Array(channels).fill(1);
    const shift = name ? this.values(name, 'bias') : new Float32Array(channels);
    const affine = [scale, shift].map((data) => this.graph.floats({ data, shape: [channels] }));
    return this.graph.node('InstanceNormalization', [x, ...affine]);
  }

  private lstmTensor(layer: Lstm, parts: string[], shape: number[]): string {
    const result = zeros(...shape);
    let offset = 0;
    for (const direction of LSTM_DIRECTIONS) {
      for (const part of parts) {
        const source = this.values(layer.name, `${part}_${direction}`);
        const size = source.length / 4;
        for (const gate of ONNX_GATES) {
          result.data.set(source.subarray(gate * size, (gate + 1) * size), offset);
          offset += size;
        }
      }
    }
    return this.graph.floats(result);
  }

  lstm(x: string, layer: Lstm): string {
    const { graph } = this;
    const { inputs, hidden } = layer;
    const sequence = this.moved(this.reshape(x, 0, 0, -1), [2, 0, 1]);
    const tensors = [
      this.lstmTensor(layer, ['weight_ih'], [2, 4 * hidden, inputs]),
      this.lstmTensor(layer, ['weight_hh'], [2, 4 * hidden, hidden]),
      this.lstmTensor(layer, ['bias_ih', 'bias_hh'], [2, 8 * hidden]),
    ];
    const y = graph.node('LSTM', [sequence, ...tensors], { direction: 'bidirectional', hidden_size: hidden });
    const joined = this.reshape(this.moved(y, [0, 2, 1, 3]), 0, 0, -1, 1);
    return this.moved(joined, [1, 2, 3, 0]);
  }

  relu(x: string): string {
    return this.graph.node('Relu', [x]);
  }

  leakyRelu(x: string, slope: number): string {
    return this.graph.node('LeakyRelu', [x], { alpha: slope });
  }

  sigmoid(x: string): string {
    return this.graph.node('Sigmoid', [x]);
  }

  add(a: string, b: string): string {
    return this.graph.node('Add', [a, b]);
  }

  mul(a: string, b: string): string {
    return this.graph.node('Mul', [a, b]);
  }

  affine(x: string, scale: number, shift: number): string {
    return this.add(this.mul(x, this.graph.scalar(scale)), this.graph.scalar(shift));
  }

  clamp(x: string, low: number, high: number): string {
    return this.graph.node('Clip', [x, this.graph.scalar(low), this.graph.scalar(high)]);
  }

  maxPool(x: string, size: Pair): string {
    return this.graph.node('MaxPool', [x], { kernel_shape: size, strides: size });
  }

  upsample(x: string): string {
    const scales = this.graph.floats({ data: Float32Array.of(1, 1, 2, 2), shape: [4] });
    const nearest = { mode: 'nearest', coordinate_transformation_mode: 'asymmetric', nearest_mode: 'floor' };
    return this.graph.node('Resize', [x, '', scales], nearest);
  }

  pixelShuffle(x: string): string {
    // DepthToSpace would move both axes at once.
    const inPairs = (y: string): string =>
      this.reshape(this.graph.node('Unsqueeze', [y, this.graph.integers(2)]), 0, -1, 2, 0, 0);
    const wide = this.reshape(this.moved(inPairs(x), [0, 1, 3, 4, 2]), 0, 0, 0, -1);
    const rows = this.reshape(this.moved(inPairs(wide), [0, 1, 3, 2, 4]), 0, 0, -1, 1, 0);
    return this.graph.node('Squeeze', [rows, this.graph.integers(3)]);
  }

  split(x: string, lengths: number[]): string[] {
    return lengths.map((length, i) => {
      const start = sum(lengths.slice(0, i));
      return this.graph.node('Slice', [x, ...[start, start + length, 1].map((value) => this.graph.integers(value))]);
    });
  }

  concat(parts: string[]): string {
    return this.graph.node('Concat', parts, { axis: 1 });
  }

  dropout(x: string): string {
    return x;
  }

  float32(x: string): string {
    return x;
  }
}
