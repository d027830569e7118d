import type { FloatArray } from '../../base/numbers.ts';
import {
  type Conv,
  type Forward,
  LSTM_DIRECTIONS,
  type Lstm,
  NORM_EPSILON,
  named,
  type Ops,
  type Pair,
  type Runner,
  type UpConv,
  type Weights,
} from '../ops.ts';
import { libtorch } from './binding.ts';
import { aten, atenAll, type Dtype, scope, Tensor, withoutGradients } from './tensor.ts';
import { suitsWinograd, winogradConv } from './winograd.ts';

const NORM_MOMENTUM = 0.05;
const CUDNN_LSTM = 2;

export interface TorchMode {
  /** Batch statistics and dropout. */
  training?: boolean;
  /** Convolutions run in bfloat16; the weights themselves stay float32. */
  bfloat16?: boolean;
  /** Large convolutions are Winograd's, which is for float32 on a CPU. */
  winograd?: boolean;
}

/** Runs a network eagerly on libtorch, with autograd. */
export class TorchOps implements Ops<Tensor> {
  private readonly training: boolean;
  private readonly winograd: boolean;
  protected readonly dtype: Dtype;
  private readonly flattened = new Set<string>();
  readonly tensors: Map<string, Tensor>;

  constructor(tensors: Map<string, Tensor>, mode: TorchMode = {}) {
    this.tensors = tensors;
    this.training = mode.training ?? false;
    this.winograd = mode.winograd ?? false;
    this.dtype = mode.bfloat16 ? 'bfloat16' : 'float32';
  }

  static upload(weights: Weights, device = 'cpu', mode?: TorchMode): TorchOps {
    return new TorchOps(uploadWeights(weights, device), mode);
  }

  download(): Weights {
    return downloadWeights(this.tensors);
  }

  free(): void {
    for (const tensor of this.tensors.values()) tensor.free();
  }

  protected tensor(layer: string, part: string): Tensor {
    return named(this.tensors, `${layer}.${part}`);
  }

  private operands(x: Tensor, layer: UpConv): [Tensor, Tensor, Tensor | null] {
    return [
      x.to(this.dtype, 'channelsLast'),
      this.tensor(layer.name, 'weight').to(this.dtype, 'channelsLast'),
      layer.bias ? this.tensor(layer.name, 'bias').to(this.dtype) : null,
    ];
  }

  conv(x: Tensor, layer: Conv): Tensor {
    const operands = this.operands(x, layer);
    const y =
      this.winograd && suitsWinograd(x, layer)
        ? winogradConv(...operands)
        : aten('conv2d', ...operands, layer.stride, layer.padding, layer.dilation);
    const { norm } = layer;
    if (!norm) return y;
    const parts = ['weight', 'bias', 'running_mean', 'running_var'].map((part) => this.tensor(norm, part));
    return aten('batch_norm', y, ...parts, this.training, NORM_MOMENTUM, NORM_EPSILON, true);
  }

  upConv(x: Tensor, layer: UpConv): Tensor {
    const [input, weight, bias] = this.operands(x, layer);
    if (!this.winograd) return aten('conv_transpose2d.input', input, weight, bias, [2, 2]);
    // Where Winograd's gains, this takes half the time as a matrix product too.
    const [batch, inputs, height, width] = input.shape;
    const y = aten('matmul', input.permute(0, 2, 3, 1), weight.permute(0, 2, 3, 1).reshape(inputs, -1))
      .reshape(batch, height, width, 2, -1)
      .permute(0, 1, 3, 2, 4)
      .reshape(batch, 2 * height, 2 * width, -1);
    return (bias ? y.add(bias) : y).permute(0, 3, 1, 2);
  }

  instanceNorm(x: Tensor, channels: number, name?: string): Tensor {
    const affine = ['weight', 'bias'].map((part) => (name ? this.tensor(name, part) : null));
    return aten('group_norm', x.to('float32'), channels, ...affine, NORM_EPSILON);
  }

  lstm(x: Tensor, layer: Lstm): Tensor {
    const [batch, channels, , width] = x.shape;
    const sequence = x.to('float32').reshape(batch, channels, width).permute(2, 0, 1).contiguous();
    const state = aten('new_zeros', sequence, [2, batch, layer.hidden]);
    const parts = LSTM_DIRECTIONS.flatMap((direction) =>
      ['weight_ih', 'weight_hh', 'bias_ih', 'bias_hh'].map((part) => this.tensor(layer.name, `${part}_${direction}`)),
    );
    if (x.onCuda && !this.flattened.has(layer.name)) {
      // Unless its weights lie in one block, cuDNN copies them and warns at every call.
      withoutGradients(() =>
        aten('_cudnn_rnn_flatten_weight', parts, 4, channels, CUDNN_LSTM, layer.hidden, 0, 1, false, true),
      );
      this.flattened.add(layer.name);
    }
    const y = aten('lstm.input', sequence, [state, state], parts, true, 1, 0, true, true, false);
    return aten('unsqueeze', y.permute(1, 2, 0), 2);
  }

  relu(x: Tensor): Tensor {
    return aten('relu', x);
  }

  leakyRelu(x: Tensor, slope: number): Tensor {
    return aten('leaky_relu', x, slope);
  }

  sigmoid(x: Tensor): Tensor {
    return aten('sigmoid', x);
  }

  add(a: Tensor, b: Tensor): Tensor {
    return a.add(b);
  }

  mul(a: Tensor, b: Tensor): Tensor {
    return a.mul(b);
  }

  affine(x: Tensor, scale: number, shift: number): Tensor {
    return shift ? x.mul(scale).add(shift) : x.mul(scale);
  }

  clamp(x: Tensor, low: number, high: number): Tensor {
    return x.clamp(low, high);
  }

  maxPool(x: Tensor, size: Pair): Tensor {
    return aten('max_pool2d', x, size, size);
  }

  upsample(x: Tensor): Tensor {
    return aten('upsample_nearest2d.vec', x, null, [2, 2]);
  }

  pixelShuffle(x: Tensor): Tensor {
    // Planes, since what follows takes the channels apart.
    return aten('pixel_shuffle', x, 2).contiguous();
  }

  split(x: Tensor, lengths: number[]): Tensor[] {
    return atenAll('split_with_sizes', x, lengths, 1);
  }

  concat(parts: Tensor[]): Tensor {
    return aten('cat', parts, 1);
  }

  dropout(x: Tensor, rate: number): Tensor {
    return aten('dropout', x, rate, this.training);
  }

  float32(x: Tensor): Tensor {
    return x.to('float32');
  }
}

/** Filters are kept channels-last, as convolutions take them, so that no step has to transpose them or their gradients. */
export function inWeightLayout(tensor: Tensor): Tensor {
  return tensor.shape.length === 4 ? tensor.to('float32', 'channelsLast') : tensor.contiguous();
}

/** The caller frees it. */
export function uploadWeight(array: FloatArray, device: string): Tensor {
  return scope(() => inWeightLayout(Tensor.from(array, device))).keep();
}

/** The caller frees these tensors. */
export function uploadWeights(weights: Weights, device: string): Map<string, Tensor> {
  return new Map([...weights].map(([name, array]) => [name, uploadWeight(array, device)]));
}

export function downloadWeights(tensors: Map<string, Tensor>): Weights {
  return new Map([...tensors].map(([name, tensor]) => [name, tensor.toArray()]));
}

export function torchRunner<Output extends string>(
  forward: Forward<Output>,
  ops: TorchOps,
  device: string,
): Runner<Output> {
  return {
    engine: `libtorch ${libtorch().version} (${device})`,
    run: async (input) =>
      scope(() => {
        const outputs = withoutGradients(() => forward(ops, Tensor.from(input, device)));
        return Object.fromEntries(Object.entries<Tensor>(outputs).map(([name, value]) => [name, value.toArray()]));
      }) as Awaited<ReturnType<Runner<Output>['run']>>,
  };
}
