import { join } from 'node:path';
import { inOrder } from '../base/concurrency.ts';
import { Crew } from '../base/crew.ts';
import { isDiskFull, TarmimError } from '../base/errors.ts';
import { FILES_AT_ONCE, type FileResult, type JobOptions } from '../formats/file-job.ts';
import { whileHolding } from '../formats/folder-lock.ts';
import { OutputFolder } from '../formats/output-folder.ts';
import { PageJob } from './page-job.ts';
import { allRecords, type PageTask, workingPath } from './records.ts';
import { reportOf } from './report.ts';
import type { Shard } from './selection.ts';
import type { Workshop } from './workshop.ts';

export interface RunOptions extends JobOptions {
  shard?: Shard;
  /** How many processes share the work, this one included. */
  processes?: number;
  /** Inputs that could not be listed, for the report. */
  failures?: FileResult[];
  onNotice?: (notice: string) => void;
  /** Runs after the last page, while the folder is still held. */
  finish?: () => Promise<void>;
}

async function runPages(
  crew: Crew<PageTask, FileResult>,
  tasks: PageTask[],
  { onProgress, processes = 1 }: RunOptions,
): Promise<FileResult[]> {
  const results: FileResult[] = [];
  const running = new Set<Promise<unknown>>();
  const run = (task: PageTask): Promise<FileResult> => {
    const result = crew.run(task);
    const settled: Promise<unknown> = result.catch(() => {}).then(() => running.delete(settled));
    running.add(settled);
    return result;
  };
  try {
    for await (const result of inOrder(tasks, FILES_AT_ONCE * processes, run))
      onProgress?.(result, results.push(result), tasks.length);
  } finally {
    // The folder must not be let go while a page is still being written.
    await Promise.all(running);
    crew.dismiss();
  }
  return results;
}

/** Shards end at any time, so each merges all the records that there are, and they take turns at it. */
function writeReport(out: string, writer: string | undefined, { failures = [], onNotice }: RunOptions): Promise<void> {
  return whileHolding(workingPath(out, 'locks', 'report'), { name: 'report' }, async () => {
    try {
      const folder = await OutputFolder.open(out, 'restore', writer);
      await folder.write(join(out, 'report.json'), reportOf(out, allRecords(out), failures));
    } catch (error) {
      if (!(error instanceof TarmimError)) throw error;
      onNotice?.(`No report was written: ${error.message}`);
    }
  });
}

/** Restores the tasks into the workshop's folder and merges its report. It waits for any other run there, but for other shards. */
export async function runBook(workshop: Workshop, tasks: PageTask[], options: RunOptions = {}): Promise<FileResult[]> {
  const { folder: out } = workshop;
  const { shard, onNotice } = options;
  const writer = shard && `${shard.index}of${shard.count}`;
  const claim = {
    name: writer ?? 'all',
    allows: (other: string) => other !== writer && other.endsWith(`of${shard?.count}`),
    onWait: () => onNotice?.(`Waiting for another run in ${out}`),
  };
  try {
    return await whileHolding(workingPath(out, 'locks'), claim, async () => {
      const folder = await OutputFolder.open(out, 'restore', writer);
      folder.sweep();
      const job = new PageJob(workshop, folder);
      const results = await runPages(
        new Crew((task) => job.run(task), options.processes ?? 1, 'book/crew-process.js', [out, writer ?? '']),
        tasks,
        options,
      );
      await writeReport(out, writer, options);
      await options.finish?.();
      return results;
    });
  } catch (cause) {
    if (!isDiskFull(cause)) throw cause;
    throw new TarmimError(`the disk of ${out} is full: make room, and the same command goes on where it stopped`, {
      cause,
    });
  }
}
