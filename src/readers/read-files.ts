import { availableParallelism } from 'node:os';
import { inOrder, processesFor, range } from '../base/concurrency.ts';
import { Crew } from '../base/crew.ts';
import { messageOf } from '../base/errors.ts';
import type { EngineOptions } from '../engine/open-runner.ts';
import type { FileResult } from '../formats/file-job.ts';
import { findImages } from '../formats/image-files.ts';
import { OutputFolder } from '../formats/output-folder.ts';
import { planOutputs } from '../formats/output-plan.ts';
import { isModelName } from '../nets/model-file.ts';
import { hatformerNamed } from './hatformer/name.ts';
import { loadReader } from './open-reader.ts';
import { decodeLine, type LineRead, readPaths } from './read-paths.ts';

/** Lines handed to the reader at once, since an outside program may be slow to start. */
const CHUNK = 200;
/** A helper process repays its start from this many lines on; it gets them in smaller chunks, so that all end together. */
const [LINES_PER_PROCESS, SHARED_CHUNK] = [150, 20];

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
  const { reader: name = 'reader', device = 'cpu', threads = availableParallelism() } = options;
  const isOurs = device === 'cpu' && typeof name === 'string' && !hatformerNamed(name) && isModelName(name);
  const processes = isOurs ? processesFor(images.length, LINES_PER_PROCESS, threads) : 1;
  const reader = loadReader(name, processes > 1 ? { threads: 1 } : options);
  const readHere = async (paths: string[]): Promise<LineRead[]> => readPaths(await reader, paths);
  const crew = new Crew(readHere, processes, 'readers/read-process.js', [`${name}`]);
  const readings: Reading[] = [];
  try {
    await reader;
    const folder = out === undefined ? undefined : await OutputFolder.open(out, 'read');
    const size = processes > 1 ? SHARED_CHUNK : CHUNK;
    const readChunk = (number: number): Promise<LineRead[]> =>
      crew.run(images.slice(number * size, (number + 1) * size).map(({ path }) => path));
    const chunks = range(0, Math.ceil(images.length / size));
    for await (const chunk of inOrder(chunks, processes > 1 ? 3 * processes : 1, readChunk)) {
      for (const line of chunk) {
        const reading: Reading = { input: images[readings.length].path, outputs: [], ...line };
        if (plan && folder && !reading.error) {
          const path = `${plan[readings.length].base}.txt`;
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
  } finally {
    crew.dismiss();
  }
  return readings;
}
