import { readFile } from 'node:fs/promises';
import { naming, TarmimError } from '../base/errors.ts';
import { hubFile, isHubName } from '../formats/hub.ts';
import { decodeWeightFile } from '../formats/state-dict.ts';
import { matchUnet } from '../nets/match-unet.ts';
import { type Card, FORMAT_VERSION, findModel, type Model, modelFrom, weightsFor } from '../nets/model-file.ts';
import { settleReading } from './probe.ts';

/** Opens one of our models, or a PyTorch checkpoint of the published generator, from disk or from the hub. */
export async function openModel(name: string, notify?: (notice: string) => void): Promise<Model> {
  const path = isHubName(name) ? await hubFile(name) : findModel(name);
  if (!path) throw new TarmimError(`${name}: the hub has no such file`);
  return naming(path, async () => {
    const file = decodeWeightFile(await readFile(path));
    if (file.metadata.tarmim) return modelFrom(file);

    const { shape, names } = matchUnet(file.tensors);
    const card: Card = {
      format: FORMAT_VERSION,
      architecture: { kind: 'unet', ...shape },
      names,
      licence: 'unknown',
      steps: 0,
      manuscripts: { own: [], parent: [], critics: [] },
      recorded: false,
      critics: [],
    };
    const weights = weightsFor(card, file.tensors);
    const reading = await settleReading(shape, weights);
    notify?.(`${name} is a U-Net of base ${shape.base} and depth ${shape.depth}, run with ${reading.notice}`);
    return { card: { ...card, architecture: { kind: 'unet', ...reading.shape } }, weights };
  });
}
