import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { inOrder } from '../base/concurrency.ts';
import { messageOf } from '../base/errors.ts';
import type { OutputFolder } from './output-folder.ts';
import type { PlannedFile } from './output-plan.ts';

export interface FileResult {
  input: string;
  /** The files that were written. */
  outputs: string[];
  /** Why the file failed, if it did. */
  error?: string;
  /** What else there is to know of it, such as why it was passed over. */
  note?: string;
}

export interface JobOptions {
  /** Called after each file, in order. */
  onProgress?: (result: FileResult, done: number, total: number) => void;
}

/** What to write for one input, by the ending of its name. */
type Outputs = Record<string, Uint8Array | string | undefined>;

/** Enough files under way that decoding and encoding overlap the network. */
export const FILES_AT_ONCE = Math.min(8, 2 + availableParallelism());

/** Turns each planned file into its outputs. A file that fails costs only itself. */
export async function runFileJob(
  plan: PlannedFile[],
  folder: OutputFolder,
  convert: (bytes: Buffer, index: number) => Promise<Outputs>,
  { onProgress }: JobOptions,
): Promise<FileResult[]> {
  const results: FileResult[] = [];
  const job = async ([index, { path, base }]: [number, PlannedFile]): Promise<FileResult> => {
    const outputs: string[] = [];
    try {
      for (const [ending, content] of Object.entries(await convert(await readFile(path), index))) {
        if (content === undefined) continue;
        await folder.write(base + ending, content);
        outputs.push(base + ending);
      }
      return { input: path, outputs };
    } catch (error) {
      return { input: path, outputs, error: messageOf(error) };
    }
  };
  for await (const result of inOrder(plan.entries(), FILES_AT_ONCE, job)) {
    results.push(result);
    onProgress?.(result, results.length, plan.length);
  }
  return results;
}
