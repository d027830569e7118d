import { aten } from '../engine/torch/tensor.ts';
import { CANVAS_WIDTH, toCanvas } from '../readers/hatformer/canvas.ts';
import { type HatFormer, MAX_TOKENS } from '../readers/hatformer/hatformer.ts';
import { normalizeText } from '../text/arabic.ts';
import type { Critic } from './critic.ts';

export function hatformerCritic(model: HatFormer): Critic {
  return {
    digest: model.digest,
    fits: (text, width) => width <= CANVAS_WIDTH && model.labelsOf(normalizeText(text)).length <= MAX_TOKENS,
    loss({ images, lines, jitter }) {
      const seen = jitter ? aten('roll', images.mul(jitter.uniform(0.92, 1.08)), [jitter.integer(-2, 2)], [2]) : images;
      return model.loss(
        toCanvas(
          seen,
          lines.map(({ width }) => width),
        ),
        lines.map(({ text }) => normalizeText(text)),
      );
    },
    free: () => model.ops.free(),
  };
}
