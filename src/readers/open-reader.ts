import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { mapInOrder } from '../base/concurrency.ts';
import { TarmimError } from '../base/errors.ts';
import { type EngineOptions, openRunner } from '../engine/open-runner.ts';
import { libtorch } from '../engine/torch/binding.ts';
import { openDevice } from '../engine/torch/device.ts';
import { isReader, readerNetwork } from '../nets/architecture.ts';
import { digestOf, isModelName, loadModel } from '../nets/model-file.ts';
import { readWithCtc } from './ctc.ts';
import { hatformerNamed } from './hatformer/name.ts';
import { programReader, tesseractReader } from './program.ts';
import type { Reader } from './reader.ts';

async function ctcReader(name: string, options: EngineOptions): Promise<Reader> {
  const { card, weights } = await loadModel(name);
  const { architecture } = card;
  if (!isReader(architecture)) throw new TarmimError(`reader: expected a reader, but ${name} is a restorer`);
  const runner = await openRunner<'scores'>(readerNetwork(architecture).forward, weights, ['scores'], options);
  return { name, card, digest: digestOf(weights), read: (lines) => readWithCtc(runner, architecture.alphabet, lines) };
}

async function hatformerReader(name: string, { device, threads }: EngineOptions): Promise<Reader> {
  const { HatFormer } = await import('./hatformer/hatformer.ts');
  // A score must not depend on the processor, so reading stays in float32.
  const model = await HatFormer.load(name, { ...openDevice(device), bfloat16: false });
  if (threads) libtorch().setThreads(threads);
  return { name, digest: model.digest, read: (lines) => mapInOrder(lines, 1, (line) => model.read(line)) };
}

/**
 * A shipped or trained reader, `tesseract`, a HATFormer (a folder, or `hf:owner/repo`), or any other program:
 * a command line, or its words.
 */
export async function loadReader(
  reader: string | readonly string[] = 'reader',
  options: EngineOptions = {},
): Promise<Reader> {
  if (typeof reader !== 'string') return programReader(reader.join(' '), reader);
  if (reader === 'tesseract') return tesseractReader();
  const hatformer = hatformerNamed(reader);
  if (hatformer) return hatformerReader(hatformer, options);
  if (isModelName(reader)) return ctcReader(reader, options);
  return programReader(reader, existsSync(reader) ? [resolve(reader)] : reader);
}
