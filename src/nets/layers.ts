import { TarmimError } from '../base/errors.ts';
import { zeros } from '../base/numbers.ts';
import { Random } from '../base/random.ts';
import {
  type Conv,
  type Forward,
  LSTM_DIRECTIONS,
  type Lstm,
  type Pair,
  type UpConv,
  type Weights,
} from '../engine/ops.ts';

export interface Parameter {
  name: string;
  shape: number[];
  /** The first values are uniform in `centre ± spread`. */
  centre: number;
  spread: number;
  /** False for a norm's running statistics. */
  learned: boolean;
}

export interface Network<Output extends string = string> {
  parameters: Parameter[];
  forward: Forward<Output>;
}

interface ConvOptions {
  kernel?: number | Pair;
  stride?: number | Pair;
  padding?: number | Pair;
  dilation?: number | Pair;
  bias?: boolean;
  /** A batch norm follows; a string names it. */
  norm?: boolean | string;
  /** Scales the first weights: 1 keeps the variance through a ReLU, 0 starts the layer at zero. */
  gain?: number;
}

function pair(value: number | Pair): Pair {
  return typeof value === 'number' ? [value, value] : value;
}

/** Declares a network's layers, and lists their parameters in the order that PyTorch would. */
export class Layers {
  readonly parameters: Parameter[] = [];

  declare(name: string, shape: number[], spread = 0, centre = 0, learned = true): void {
    this.parameters.push({ name, shape, centre, spread, learned });
  }

  scaleAndShift(name: string, channels: number): void {
    this.declare(`${name}.weight`, [channels], 0, 1);
    this.declare(`${name}.bias`, [channels]);
  }

  conv(name: string, inputs: number, outputs: number, options: ConvOptions = {}): Conv {
    const kernel = pair(options.kernel ?? 3);
    const dilation = pair(options.dilation ?? 1);
    const same = (axis: number): number => ((kernel[axis] - 1) * dilation[axis]) >> 1;
    const norm = options.norm === true ? `${name}_norm` : options.norm || undefined;
    const bias = options.bias ?? !norm;
    const spread = (options.gain ?? 1) * Math.sqrt(6 / (inputs * kernel[0] * kernel[1]));
    this.declare(`${name}.weight`, [outputs, inputs, ...kernel], spread);
    if (bias) this.declare(`${name}.bias`, [outputs]);
    if (norm) {
      this.scaleAndShift(norm, outputs);
      this.declare(`${norm}.running_mean`, [outputs], 0, 0, false);
      this.declare(`${norm}.running_var`, [outputs], 0, 1, false);
    }
    const padding = pair(options.padding ?? [same(0), same(1)]);
    return { name, inputs, outputs, kernel, stride: pair(options.stride ?? 1), padding, dilation, bias, norm };
  }

  upConv(name: string, inputs: number, outputs: number, bias = true): UpConv {
    this.declare(`${name}.weight`, [inputs, outputs, 2, 2], Math.sqrt(1 / inputs));
    if (bias) this.declare(`${name}.bias`, [outputs]);
    return { name, inputs, outputs, bias };
  }

  lstm(name: string, inputs: number, hidden: number): Lstm {
    const spread = Math.sqrt(1 / hidden);
    for (const direction of LSTM_DIRECTIONS) {
      this.declare(`${name}.weight_ih_${direction}`, [4 * hidden, inputs], spread);
      this.declare(`${name}.weight_hh_${direction}`, [4 * hidden, hidden], spread);
      this.declare(`${name}.bias_ih_${direction}`, [4 * hidden]);
      this.declare(`${name}.bias_hh_${direction}`, [4 * hidden]);
    }
    return { name, inputs, hidden };
  }
}

/** Takes a network's tensors from a file's, where `names` may call them otherwise, and checks their shapes. */
export function pickWeights(parameters: Parameter[], tensors: Weights, names: Record<string, string> = {}): Weights {
  return new Map(
    parameters.map(({ name, shape }) => {
      const tensor = tensors.get(names[name] ?? name);
      if (tensor?.shape.join() === shape.join()) return [name, tensor];
      throw new TarmimError(
        `tensor ${names[name] ?? name}: expected the shape [${shape}], got ${tensor ? `[${tensor.shape}]` : 'none'}`,
      );
    }),
  );
}

export function initialWeights(parameters: Parameter[], seed: number): Weights {
  return new Map(
    parameters.map(({ name, shape, centre, spread }) => {
      const random = new Random(seed, name);
      const array = zeros(...shape);
      for (let i = 0; i < array.data.length; i++) array.data[i] = centre + spread * (2 * random.next() - 1);
      return [name, array];
    }),
  );
}
