import { roundUp } from '../base/numbers.ts';
import type { Device } from '../engine/torch/device.ts';
import { TorchOps } from '../engine/torch/ops.ts';
import { aten, Tensor } from '../engine/torch/tensor.ts';
import { inkRange } from '../image/levels.ts';
import { type ReaderArchitecture, readerNetwork } from '../nets/architecture.ts';
import { digestOf, type Model } from '../nets/model-file.ts';
import { encodeLabels, framesFor, MAX_INK, READER_HEIGHT, READER_MARGIN } from '../readers/ctc.ts';
import type { Critic, CriticInput } from './critic.ts';
import { ctcLoss } from './ctc-loss.ts';

const [BILINEAR, ZEROS] = [0, 0];

/** What `writeInk` does to a line, differentiably: crop to its own width, scale, mirror, and measure ink against paper. */
export function inkForCritic({ images, page, lines, jitter }: CriticInput, device: string): Tensor {
  const floats = (values: number[], ...shape: number[]): Tensor =>
    Tensor.from({ data: Float32Array.from(values), shape }, device);
  const shake = (amount: number): number => jitter?.uniform(-amount, amount) ?? 0;
  const perLine = (value: (line: CriticInput['lines'][number]) => number): Tensor =>
    floats(lines.map(value), lines.length, 1, 1, 1);

  const grey = images
    .mul(
      floats(
        [77, 150, 29].map((weight) => (weight * 255) / 256),
        1,
        3,
        1,
        1,
      ),
    )
    .sum([1]);
  const darkness = perLine(({ levels }) => levels.paper + shake(4)).sub(grey);
  const ink = darkness
    .div(perLine(({ levels }) => inkRange(levels) * (1 + shake(0.15))))
    .clamp(0, MAX_INK)
    .mul(page);

  const from = images.shape[3];
  const to = roundUp(Math.max(...lines.map((line) => line.width)) + 2 * READER_MARGIN, 32);
  // In coordinates from −1 to 1, output column X shows the source's column width + margin − X.
  const transforms = lines.flatMap(({ width }) => {
    const shift = (2 * (width + READER_MARGIN + shake(3)) - to) / from - 1;
    return [-to / from, (shake(0.15) * 64) / from, shift, 0, 1 + shake(0.07), shake(0.06)];
  });
  const grid = aten(
    'affine_grid_generator',
    floats(transforms, lines.length, 2, 3),
    [lines.length, 1, READER_HEIGHT, to],
    false,
  );
  return aten('grid_sampler', ink, grid, BILINEAR, ZEROS, false);
}

export function ctcCritic({ card, weights }: Model, architecture: ReaderArchitecture, device: Device): Critic {
  const { forward } = readerNetwork(architecture);
  const ops = TorchOps.upload(weights, device.name, { bfloat16: device.bfloat16 });
  const labelsOf = (text: string, width: number): number[] | undefined =>
    encodeLabels(text, architecture.alphabet, framesFor(width));
  return {
    card,
    digest: digestOf(weights),
    fits: (text, width) => labelsOf(text, width) !== undefined,
    loss(input) {
      const { scores } = forward(ops, inkForCritic(input, device.name));
      const labels = input.lines.map(({ text, width }) => labelsOf(text, width) as number[]);
      return ctcLoss(
        scores,
        labels,
        input.lines.map(({ width }) => framesFor(width)),
        device.name,
      );
    },
    free: () => ops.free(),
  };
}
