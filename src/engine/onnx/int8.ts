import type { Conv, Weights } from '../ops.ts';
import type { Graph } from './graph.ts';
import { geometryOf, OnnxOps } from './ops.ts';

type Range = [low: number, high: number];

/** What 8 bits must span: for each convolution's output, by its name, and for the sum that follows it, by `sumAfter`. */
export type Ranges = Record<string, Range>;

export function sumAfter(convolution: string): string {
  return `${convolution}.sum`;
}

/** Seven bits: without VNNI, x64 adds pairs of products in 16 bits, and eight would overflow there. */
const LARGEST_WEIGHT = 63;

/** A value in 8 bits, channels last. */
interface Bytes {
  value: string;
  /** Its step and its zero, as the quantized operators take them. */
  scale: [step: string, zero: string];
  range: Range;
}

function stepOf([low, high]: Range): number {
  return (high - low) / 255;
}

/**
 * Runs in 8 bits the convolutions that have a range, and what lies between them. Each such value has a float twin, by
 * which the network knows it; the graph drops the twins that nothing reads.
 */
export class Int8Ops extends OnnxOps {
  private readonly bytes = new Map<string, Bytes>();
  private lastConvolution = '';
  private readonly ranges: Ranges;

  constructor(graph: Graph, weights: Weights, ranges: Ranges) {
    super(graph, weights);
    this.ranges = ranges;
  }

  /** `node` makes the value at the scale that it is given. Returns the float twin. */
  private hold(range: Range, node: (scale: Bytes['scale']) => string): string {
    const { graph } = this;
    const zero = Uint8Array.of(Math.round(-range[0] / stepOf(range)));
    const scale: Bytes['scale'] = [graph.scalar(stepOf(range)), graph.wholeNumbers(zero, [])];
    const value = node(scale);
    const twin = graph.node('DequantizeLinear', [graph.node('Transpose', [value], { perm: [0, 3, 1, 2] }), ...scale]);
    this.bytes.set(twin, { value, scale, range });
    return twin;
  }

  /** The filter with its steps, one for each output, and its zeros; and the bias, in steps of the products. */
  private wholeFilter(layer: Conv, inputStep: number): [filter: string[], bias: string] {
    const { graph } = this;
    const [{ data, shape }, bias] = this.folded(layer);
    const size = data.length / layer.outputs;
    const steps = new Float32Array(layer.outputs);
    const whole = new Int8Array(data.length);
    for (let output = 0, start = 0; start < data.length; output++, start += size) {
      let largest = 1e-4;
      for (let i = start; i < start + size; i++) largest = Math.max(largest, Math.abs(data[i]));
      steps[output] = largest / LARGEST_WEIGHT;
      for (let i = start; i < start + size; i++) whole[i] = Math.round(data[i] / steps[output]);
    }
    const offsets = Int32Array.from(bias.data, (value, output) => Math.round(value / (steps[output] * inputStep)));
    const zeros = graph.wholeNumbers(new Int8Array(layer.outputs), bias.shape);
    return [
      [graph.wholeNumbers(whole, shape), graph.floats({ data: steps, shape: bias.shape }), zeros],
      graph.wholeNumbers(offsets, bias.shape),
    ];
  }

  override conv(x: string, layer: Conv): string {
    const { graph } = this;
    this.lastConvolution = layer.name;
    const [range, input] = [this.ranges[layer.name], this.bytes.get(x)];
    if (!range) return super.conv(x, layer);
    return this.hold(range, (scale) => {
      if (!input) {
        const planes = graph.node('QuantizeLinear', [super.conv(x, layer), ...scale]);
        return graph.node('Transpose', [planes], { perm: [0, 2, 3, 1] });
      }
      const [filter, bias] = this.wholeFilter(layer, stepOf(input.range));
      const operands = [input.value, ...input.scale, ...filter, ...scale, bias];
      return graph.contributed('QLinearConv', operands, { ...geometryOf(layer), channels_last: 1 });
    });
  }

  override leakyRelu(x: string, slope: number): string {
    const input = this.bytes.get(x);
    if (!input) return super.leakyRelu(x, slope);
    return this.hold([slope * input.range[0], input.range[1]], (scale) =>
      this.graph.contributed('QLinearLeakyRelu', [input.value, ...input.scale, ...scale], { alpha: slope }),
    );
  }

  override add(a: string, b: string): string {
    const [first, second] = [this.bytes.get(a), this.bytes.get(b)];
    if (!first || !second) return super.add(a, b);
    return this.hold(this.ranges[sumAfter(this.lastConvolution)], (scale) =>
      this.graph.contributed('QLinearAdd', [first.value, ...first.scale, second.value, ...second.scale, ...scale]),
    );
  }

  // Channels last, a pixel joined to itself is two pixels, and a row two rows. Resize is ten times slower on bytes.
  override upsample(x: string): string {
    const { graph } = this;
    const input = this.bytes.get(x);
    if (!input) return super.upsample(x);
    const doubled = (value: string, axis: number, factors: number[]): string => {
      const shape = graph.node('Mul', [graph.node('Shape', [value]), graph.integers(...factors)]);
      return graph.node('Reshape', [graph.node('Concat', [value, value], { axis }), shape]);
    };
    return this.hold(input.range, () => doubled(doubled(input.value, 3, [1, 1, 2, 1]), 2, [1, 2, 1, 1]));
  }
}
