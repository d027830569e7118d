import { readFile } from 'node:fs/promises';
import { mapInOrder } from '../base/concurrency.js';
import { messageOf, TarmimError } from '../base/errors.js';
import type { EngineOptions } from '../engine/open-runner.js';
import type { FileResult } from '../formats/file-job.js';
import { findImages } from '../formats/image-files.js';
import { OutputFolder } from '../formats/output-folder.js';
import { planOutputs } from '../formats/output-plan.js';
import { decodePicture } from '../formats/picture.js';
import { looksLikeLine } from '../image/line-height.js';
import { type Raster, toRgb } from '../image/raster.js';
import { loadReader } from './open-reader.js';

/** Lines handed to the reader at once, since an outside program may be slow to start. */
const CHUNK = 200;
/** Wider than any line of writing, in heights. */
const MAX_ASPECT = 500;

export interface ReadOptions extends EngineOptions {
  /** As for `loadReader`; the shipped reader by default. */
  reader?: string | readonly string[];
}

export interface Reading extends FileResult {
  text?: string;
}

export interface ReadFilesOptions extends ReadOptions {
  /** Writes `<stem>.txt` for each line into this folder. */
  out?: string;
  onProgress?: (reading: Reading, done: number, total: number) => void;
}

async function decodeLine(file: Uint8Array): Promise<Raster> {
  const line = toRgb((await decodePicture(file)).pixels);
  if (!looksLikeLine(line) || line.width > MAX_ASPECT * line.height) {
    throw new TarmimError(`expected one line of writing, got an image of ${line.width} × ${line.height}`);
  }
  return line;
}

/** Reads one line image's bytes. To read many, use `readFiles`, which loads the reader once. */
export async function read(file: Uint8Array, options: ReadOptions = {}): Promise<string> {
  const [text] = await (await loadReader(options.reader, options)).read([await decodeLine(file)]);
  return text;
}

/** Reads line images, in logical order. A file that fails has an `error` in its result, and the others finish. */
export async function readFiles(inputs: readonly string[], options: ReadFilesOptions = {}): Promise<Reading[]> {
  const { out, onProgress } = options;
  const images = await findImages(inputs);
  const plan = out === undefined ? undefined : planOutputs(images, out, ['.txt']);
  const reader = await loadReader(options.reader, options);
  const folder = out === undefined ? undefined : await OutputFolder.open(out, 'read');
  const readings: Reading[] = [];
  for (let start = 0; start < images.length; start += CHUNK) {
    const chunk = images.slice(start, start + CHUNK);
    const decoded = await mapInOrder(chunk, 4, ({ path }) => readFile(path).then(decodeLine).catch(messageOf));
    const texts = await reader.read(decoded.filter((line) => typeof line !== 'string'));
    for (const [i, line] of decoded.entries()) {
      const reading: Reading = {
        input: chunk[i].path,
        outputs: [],
        ...(typeof line === 'string' ? { error: line } : { text: texts.shift() }),
      };
      if (plan && folder && !reading.error) {
        const path = `${plan[start + i].base}.txt`;
        try {
          await folder.write(path, `${reading.text}\n`);
          reading.outputs.push(path);
        } catch (error) {
          reading.error = messageOf(error);
        }
      }
      readings.push(reading);
      onProgress?.(reading, readings.length, images.length);
    }
  }
  return readings;
}
