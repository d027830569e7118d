import { TarmimError } from '../base/errors.ts';
import type { Random } from '../base/random.ts';
import type { Device } from '../engine/torch/device.ts';
import type { Tensor } from '../engine/torch/tensor.ts';
import { isReader } from '../nets/architecture.ts';
import { type Card, loadModel } from '../nets/model-file.ts';
import { HatFormer } from '../readers/hatformer/hatformer.ts';
import { hatformerNamed } from '../readers/hatformer/name.ts';
import { ctcCritic } from './ctc-critic.ts';
import { hatformerCritic } from './hatformer-critic.ts';
import type { PairBatch } from './sampling/pairs.ts';

/** Restored lines as a critic gets them. */
export interface CriticInput {
  /** lines × 3 × 64 × width, in [0, 1], padded on the right. */
  images: Tensor;
  /** 1 on the page, 0 on padding and outside a polygon. */
  page: Tensor;
  lines: PairBatch['lines'];
  /** With this, the critic sees each line a little moved and scaled, so that no fixed pattern can please it. */
  jitter?: Random;
}

/** A frozen reader that gives gradients. The text is its target, never its input. */
export interface Critic {
  /** Absent where it has no record of its data. */
  card?: Card;
  digest: string;
  /** Whether a line of this working width has room for its text. */
  fits(text: string, width: number): boolean;
  /** The loss for each letter or token. */
  loss(input: CriticInput): Tensor;
  free(): void;
}

export async function loadCritic(name: string, device: Device): Promise<Critic> {
  const hatformer = hatformerNamed(name);
  if (hatformer) return hatformerCritic(await HatFormer.load(hatformer, device));
  const model = await loadModel(name);
  const { architecture } = model.card;
  if (!isReader(architecture)) throw new TarmimError(`critic: expected a reader, but ${name} is a restorer`);
  return ctcCritic(model, architecture, device);
}
