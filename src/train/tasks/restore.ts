import { mapInOrder } from '../../base/concurrency.ts';
import { mean } from '../../base/numbers.ts';
import { Random } from '../../base/random.ts';
import type { Strip } from '../../corpus/lines.ts';
import { benchmarkVariants } from '../../damage/variants.ts';
import { torchRunner } from '../../engine/torch/ops.ts';
import { psnr } from '../../image/psnr.ts';
import { type Raster, stack } from '../../image/raster.ts';
import { restorerNetwork } from '../../nets/architecture.ts';
import type { Reader } from '../../readers/reader.ts';
import { Predictor } from '../../restore/predictor.ts';
import { restoreImage } from '../../restore/restore-image.ts';
import { normalizeText } from '../../text/arabic.ts';
import { characterErrors, errorRate } from '../../text/edits.ts';
import type { RestorerRecipe } from '../recipe.ts';
import type { PairBatch } from '../sampling/pairs.ts';
import type { Task } from '../task.ts';
import { type Judges, restorerLosses } from './restore-loss.ts';

/** Validation makes up to this many damaged lines, and at most 8 of any one. */
const VALIDATION_SIZE = 480;
const SAMPLES_SHOWN = 5;

/** `reader` scores the validation lines; it gives no gradient. */
export function restoreTask(
  recipe: RestorerRecipe,
  lines: Strip[],
  judges: Judges,
  reader: Reader | undefined,
  device: string,
): Task<PairBatch[]> {
  const context = { ...judges, network: restorerNetwork(recipe.architecture), weights: recipe.loss, device };
  const variants = [...benchmarkVariants(lines, Math.min(8, Math.ceil(VALIDATION_SIZE / lines.length)), recipe.seed)];
  const transcribed = variants.flatMap(({ line }, i) => (normalizeText(line.text) ? [i] : []));
  const meanPsnr = (images: Raster[]): number => mean(variants.map(({ line }, i) => psnr(line.image, images[i])));

  return {
    losses: (ops, batches, step) => restorerLosses(context, ops, batches, new Random(recipe.seed, 'jitter', step)),

    async validate(ops) {
      const predictor = await Predictor.open(recipe.architecture, (forward) => torchRunner(forward, ops, device));
      const restoreAll = (images: Raster[]): Promise<Raster[]> =>
        mapInOrder(images, 1, async (image) => (await restoreImage(predictor, image)).restored);
      const damaged = variants.map(({ image }) => image);
      const restored = await restoreAll(damaged);
      const untouched = await restoreAll(lines.map(({ image }) => image));
      // A reading copy is not meant to look like the clean line, but like that line's own reading copy.
      const figures: Record<string, number> = predictor.reading
        ? { psnr: mean(variants.map(({ index }, i) => psnr(untouched[index], restored[i]))) }
        : {
            psnr: meanPsnr(restored),
            gain: meanPsnr(restored) - meanPsnr(damaged),
            cleanPsnr: mean(lines.map(({ image }, i) => psnr(image, untouched[i]))),
          };
      if (reader && transcribed.length > 0) {
        const texts = await reader.read(transcribed.map((i) => restored[i]));
        figures.cer = errorRate(
          transcribed.map((i, n) => characterErrors(normalizeText(variants[i].line.text), texts[n])),
        );
      }
      const every = Math.ceil(variants.length / SAMPLES_SHOWN);
      const shown = variants.flatMap(({ line }, i) =>
        i % every ? [] : [stack([damaged[i], restored[i], line.image], 1)],
      );
      return { score: figures.cer ?? -figures.psnr, figures, picture: stack(shown, 12) };
    },
  };
}
