import { named, type Weights } from '../engine/ops.ts';
import { uploadWeight } from '../engine/torch/ops.ts';
import { atenAll, scope, type Tensor, withoutGradients } from '../engine/torch/tensor.ts';

/** A running mean of the weights, which is validated and saved in their place: it is free of the last steps' noise. */
export class WeightAverage {
  readonly tensors: Map<string, Tensor>;
  private readonly live: Map<string, Tensor>;
  private readonly steps: number;

  /** `steps` is about how many steps it remembers. `saved` is a checkpoint's tensors, or the starting weights. */
  constructor(live: Map<string, Tensor>, steps: number, device: string, saved: Weights) {
    this.live = live;
    this.steps = steps;
    const start = (name: string): Tensor => uploadWeight(saved.get(`average.${name}`) ?? named(saved, name), device);
    this.tensors = new Map([...live.keys()].map((name) => [name, start(name)]));
  }

  /** As a checkpoint stores it. */
  get state(): [string, Tensor][] {
    return [...this.tensors].map(([name, tensor]) => [`average.${name}`, tensor]);
  }

  update(step: number): void {
    const lists = [this.tensors, this.live].map((tensors) => [...tensors.values()]);
    withoutGradients(() =>
      scope(() => atenAll('_foreach_lerp_.Scalar', ...lists, 1 / Math.min(this.steps, 1 + step / 4))),
    );
  }

  free(): void {
    for (const tensor of this.tensors.values()) tensor.free();
  }
}
