import type { EagerOps } from '../eager-ops.ts';
import { named, type Weights } from '../ops.ts';
import type { Device } from './device.ts';
import { TorchOps, uploadWeights } from './ops.ts';
import { aten, scope, Tensor } from './tensor.ts';

export class TorchEagerOps extends TorchOps implements EagerOps<Tensor> {
  readonly device: string;

  constructor(weights: Weights, { name, bfloat16 }: Device) {
    super(uploadWeights(weights, name), { bfloat16 });
    this.device = name;
  }

  parameter(name: string): Tensor {
    return named(this.tensors, name);
  }

  has(name: string): boolean {
    return this.tensors.has(name);
  }

  scoped(body: () => Tensor): Tensor {
    return scope(body);
  }

  overlappingMaxPool(x: Tensor): Tensor {
    return aten('max_pool2d', x, [3, 3], [2, 2], [1, 1]);
  }

  toSequence(x: Tensor): Tensor {
    const [batch, channels] = x.shape;
    return x.to('float32').reshape(batch, channels, -1).permute(0, 2, 1);
  }

  join(first: Tensor, second: Tensor): Tensor {
    return aten('cat', [aten('expand', first, [second.shape[0], -1, -1]), second], 1);
  }

  embed(name: string, indices: number[][]): Tensor {
    const rows = Tensor.integers(indices.flat(), [indices.length, indices[0].length], this.device);
    return aten('embedding', this.tensor(name, 'weight'), rows);
  }

  linear(x: Tensor, name: string): Tensor {
    const bias = this.tensors.get(`${name}.bias`);
    return aten('linear', x.to(this.dtype), this.tensor(name, 'weight').to(this.dtype), bias?.to(this.dtype));
  }

  layerNorm(x: Tensor, name: string, epsilon: number): Tensor {
    return aten(
      'layer_norm',
      x.to('float32'),
      x.shape.slice(-1),
      this.tensor(name, 'weight'),
      this.tensor(name, 'bias'),
      epsilon,
    );
  }

  gelu(x: Tensor): Tensor {
    return aten('gelu', x);
  }

  attention(query: Tensor, key: Tensor, value: Tensor, heads: number, causal: boolean): Tensor {
    const [batch, length, width] = query.shape;
    const byHead = [query, key, value].map((x) =>
      aten('expand', x.reshape(x.shape[0], -1, heads, width / heads).permute(0, 2, 1, 3), [batch, -1, -1, -1]),
    );
    return aten('scaled_dot_product_attention', ...byHead, null, 0, causal)
      .permute(0, 2, 1, 3)
      .reshape(batch, length, width);
  }
}
