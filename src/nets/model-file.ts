import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { naming, TarmimError } from '../base/errors.ts';
import { packagePath, readText, stemOf, writeAtomically } from '../base/files.ts';
import type { Ranges } from '../engine/onnx/int8.ts';
import { named, type Weights } from '../engine/ops.ts';
import { decodeSafetensors, encodeSafetensors, type Safetensors } from '../formats/safetensors.ts';
import { architectureSchema, networkOf } from './architecture.ts';
import { pickWeights } from './layers.ts';

export const FORMAT_VERSION = 1;

/** The name of the best model in a training folder. */
export const MODEL_FILE = 'model.safetensors';

/** A shipped model's name with this ending is that model in 8 bits, by the ranges in a JSON file of that name. */
export const IN_8_BITS = '-int8';

const cardSchema = z.object({
  format: z.literal(FORMAT_VERSION),
  architecture: architectureSchema,
  /** An imported checkpoint keeps its own tensor names, so that its own code can load an export. */
  names: z.record(z.string(), z.string()).optional(),
  licence: z.string(),
  recipe: z.record(z.string(), z.unknown()).optional(),
  /** Steps of training, the parent's included. */
  steps: z.int(),
  /** What the model, its ancestors and their critics were trained on. */
  manuscripts: z.object({ own: z.array(z.string()), parent: z.array(z.string()), critics: z.array(z.string()) }),
  /** False where the model or an ancestor came with no record of its data. */
  recorded: z.boolean(),
  /** The digests of the readers that gave it, or an ancestor, a gradient. */
  critics: z.array(z.string()),
  /** The pages that `adapt` trained it on, and those of the same book that it set aside. */
  adapted: z
    .array(z.object({ manuscript: z.string(), page: z.string(), sha256: z.string(), trained: z.boolean() }))
    .optional(),
});

/** What a weight file says of itself. */
export type Card = z.infer<typeof cardSchema>;

export interface Model {
  card: Card;
  weights: Weights;
}

export function manuscriptsSeenBy({ manuscripts }: Card): string[] {
  return [...new Set([...manuscripts.own, ...manuscripts.parent, ...manuscripts.critics])].sort();
}

/** Names a model by its weights alone. */
export function digestOf(weights: Weights): string {
  const hash = createHash('sha256');
  for (const name of [...weights.keys()].sort()) hash.update(named(weights, name).data);
  return hash.digest('hex').slice(0, 16);
}

function shippedModels(): string[] {
  return readdirSync(packagePath('models'))
    .filter((name) => /\.(safetensors|json)$/.test(name))
    .map(stemOf)
    .sort();
}

/** Whether the name stands for one of our own models, as against another program's. */
export function isModelName(name: string): boolean {
  const isFolder = statSync(name, { throwIfNoEntry: false })?.isDirectory();
  return (
    shippedModels().includes(name) ||
    isFolder ||
    /^\S+\.safetensors$/.test(name) ||
    (existsSync(name) && name.endsWith('.safetensors'))
  );
}

/** A shipped model's name, a file, or a training folder. */
export function findModel(model: string): string {
  const shipped = shippedModels();
  if (shipped.includes(model)) return packagePath('models', `${model.replace(IN_8_BITS, '')}.safetensors`);
  if (!existsSync(model)) {
    throw new TarmimError(`model: expected a file, a training folder or one of ${shipped.join(', ')}, got ${model}`);
  }
  return statSync(model).isDirectory() ? join(model, MODEL_FILE) : model;
}

export async function rangesOf(model: string): Promise<Ranges | undefined> {
  if (!model.endsWith(IN_8_BITS) || !shippedModels().includes(model)) return undefined;
  return JSON.parse(await readText(packagePath('models', `${model}.json`)));
}

export function weightsFor(card: Card, tensors: Weights): Weights {
  return pickWeights(networkOf(card.architecture).parameters, tensors, card.names);
}

export function modelFrom({ tensors, metadata }: Safetensors): Model {
  if (!metadata.tarmim) throw new TarmimError('not a Tarmim model');
  const stated = JSON.parse(metadata.tarmim);
  if (stated.format > FORMAT_VERSION) throw new TarmimError(`its format ${stated.format} needs a newer Tarmim`);
  const parsed = cardSchema.safeParse(stated);
  if (!parsed.success) throw new TarmimError(z.prettifyError(parsed.error));
  return { card: parsed.data, weights: weightsFor(parsed.data, tensors) };
}

export async function loadModel(model: string): Promise<Model> {
  const path = findModel(model);
  return naming(path, async () => modelFrom(decodeSafetensors(await readFile(path))));
}

export function saveModel(
  path: string,
  { card, weights }: Model,
  metadata: Record<string, string> = {},
): Promise<void> {
  const tensors = new Map([...weights].map(([name, tensor]) => [card.names?.[name] ?? name, tensor]));
  const bytes = encodeSafetensors({ tensors, metadata: { format: 'pt', tarmim: JSON.stringify(card), ...metadata } });
  return writeAtomically(path, bytes, true);
}
