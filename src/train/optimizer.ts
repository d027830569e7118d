import { zeros } from '../base/numbers.ts';
import { named, type Weights } from '../engine/ops.ts';
import type { Device } from '../engine/torch/device.ts';
import type { Group } from '../engine/torch/group.ts';
import { inWeightLayout, uploadWeight } from '../engine/torch/ops.ts';
import { aten, atenAll, gradients, gradientsWhile, scope, Tensor, withoutGradients } from '../engine/torch/tensor.ts';
import type { Parameter } from '../nets/layers.ts';
import { type Filters, muonStep } from './muon.ts';
import type { Recipe } from './recipe.ts';

const [FIRST, SECOND] = ['adam.first', 'adam.second'];

/** AdamW on libtorch's fused kernel. With `muon`, the hidden convolutions take Muon's step instead. */
export class Optimizer {
  /** The moments of each parameter, named as a checkpoint stores them. */
  readonly state = new Map<string, Tensor>();
  private readonly parameters = new Map<string, Tensor>();
  private readonly byAdam: string[] = [];
  /** By shape, since those of one shape take their step together. */
  private readonly byMuon = new Map<string, string[]>();
  private readonly settings: Recipe['optimizer'];
  private readonly device: Device;

  constructor(
    declared: Parameter[],
    tensors: Map<string, Tensor>,
    settings: Recipe['optimizer'],
    device: Device,
    saved?: Weights,
  ) {
    this.settings = settings;
    this.device = device;
    for (const { name } of declared.filter(({ learned }) => learned)) {
      const parameter = named(tensors, name).requireGrad();
      this.parameters.set(name, parameter);
      const muon = settings.muon && parameter.shape.length === 4 && !name.startsWith('head.');
      const shape = parameter.shape.join();
      if (muon) this.byMuon.getOrInsert(shape, []).push(name);
      else this.byAdam.push(name);
      for (const key of (muon ? [FIRST] : [FIRST, SECOND]).map((moment) => `${moment}.${name}`)) {
        this.state.set(key, uploadWeight(saved ? named(saved, key) : zeros(...parameter.shape), device.name));
      }
    }
  }

  /**
   * The sum of the losses, then its gradient for each parameter; with a group, each is the mean over its processes.
   * With `overlap`, the first loss's backward pass runs while the others are being computed.
   */
  gradientsOf(losses: Iterable<Tensor>, group?: Group, overlap = false): Tensor[] {
    const parameters = [...this.parameters.values()];
    const withGradients = (parts: Tensor[]): Tensor[] => {
      const loss = parts.reduce((total, part) => total.add(part));
      return [loss, ...gradients(loss, parameters)];
    };
    let all: Tensor[] = [];
    if (overlap) {
      const rest = losses[Symbol.iterator]() as IterableIterator<Tensor>;
      const first: Tensor = rest.next().value;
      const ofFirst = gradientsWhile(first, parameters, () => {
        all = withGradients([...rest]);
      });
      all = [first, ...ofFirst].map((tensor, i) => tensor.add(all[i]));
    } else all = withGradients([...losses]);
    // The fused kernel walks memory in order, so each gradient must be laid out as its parameter is.
    return (group?.mean(all) ?? all).map(inWeightLayout);
  }

  /**
   * Takes step number `step`, from 1. Returns false, and changes nothing, if the gradient is not finite.
   * With `overlap`, half of Muon's filters take theirs on another thread.
   */
  step(all: Tensor[], step: number, rate: number, overlap = false): boolean {
    const { parameters, state, byAdam, device } = this;
    const { betas, weightDecay, clip } = this.settings;
    const grads = new Map([...parameters.keys()].map((name, i) => [name, all[i]]));
    return withoutGradients(() =>
      scope(() => {
        const length = aten('linalg_vector_norm', aten('stack', atenAll('_foreach_norm.Scalar', all))).item();
        if (!Number.isFinite(length)) return false;
        if (clip && length > clip) atenAll('_foreach_mul_.Scalar', all, clip / length);

        const listsOf = (names: string[]): Filters => [
          names.map((name) => named(parameters, name)),
          names.map((name) => named(grads, name)),
          names.map((name) => named(state, `${FIRST}.${name}`)),
        ];
        const lists = [...listsOf(byAdam), byAdam.map((name) => named(state, `${SECOND}.${name}`))];
        const count = Tensor.from({ data: Float32Array.of(step), shape: [] }, device.name);
        const counts = byAdam.map(() => count);
        atenAll('_fused_adamw_', ...lists, [], counts, rate, ...betas, weightDecay, 1e-8, false, false);

        const dtype = device.bfloat16 ? 'bfloat16' : 'float32';
        const byMuon = (chosen: (name: string, i: number) => unknown, meanwhile?: () => void): void => {
          const groups = [...this.byMuon.values()].map((names) => names.filter(chosen)).filter(({ length }) => length);
          muonStep(groups.map(listsOf), rate, weightDecay, dtype, meanwhile);
        };
        if (overlap)
          byMuon(
            (_, i) => i % 2 === 0,
            () => byMuon((_, i) => i % 2),
          );
        else byMuon(() => true);
        return true;
      }),
    );
  }

  free(): void {
    for (const tensor of this.state.values()) tensor.free();
  }
}

/** The share of the full rate at `step`, from 1: it rises, holds, and falls in straight lines. */
export function rateShare(step: number, steps: number, { warmup, decay }: Recipe['optimizer']): number {
  return Math.min(1, step / (warmup * steps + 1), (steps - step + 1) / (decay * steps + 1));
}
