// The process that restores for the review page. The network blocks its thread, and a process can be stopped at once.
import { availableParallelism, constants, setPriority } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { packagePath } from '../base/files.ts';
import { bundleOf } from '../book/bundle.ts';
import { readSettings } from '../book/decisions.ts';
import { allRecords, idOf, isSameSource, type PageTask, readRecord, workingPath } from '../book/records.ts';
import { planBook, settle } from '../book/restore-files.ts';
import { runBook } from '../book/run-book.ts';
import type { PageSource } from '../book/source.ts';
import { Workshop } from '../book/workshop.ts';
import type { FileResult } from '../formats/file-job.ts';
import { listFiles } from '../formats/image-files.ts';
import { OutputFolder } from '../formats/output-folder.ts';
import { bundleName, type JobOrder } from './jobs.ts';
import type { JobRequest, JobState } from './protocol.ts';

function tell(news: Partial<JobState>): Promise<unknown> {
  return new Promise((resolve) => process.send?.(news, resolve));
}

async function inputsOf(folder: string, request: Exclude<JobRequest, { kind: 'export' }>): Promise<string[]> {
  if (request.kind === 'examples') return ['pages', 'damaged'].map((name) => packagePath('examples', name));
  if (request.kind === 'iiif') return [request.url];
  const batch = workingPath(folder, 'uploads', request.batch);
  // Archives and manifests are opened only when they are named.
  return [batch, ...(await listFiles(batch)).filter((path) => /\.(zip|json)$/i.test(path))];
}

/** A page that is added never takes the place of another of the same name. */
function beside(folder: string, pages: PageSource[]): PageSource[] {
  const taken = new Set(pages.map(({ stem }) => stem));
  return pages.map((page) => {
    let { stem } = page;
    const isFree = (): boolean => {
      const other = readRecord(folder, idOf(stem));
      return other ? isSameSource(other.source, page) : stem === page.stem || !taken.has(stem);
    };
    for (let n = 2; !isFree(); n++) stem = `${page.stem}_${n}`;
    taken.add(stem);
    return { ...page, stem };
  });
}

async function plan(workshop: Workshop, request: JobRequest): Promise<{ tasks: PageTask[]; failures: FileResult[] }> {
  const { folder } = workshop;
  if (request.kind !== 'export') {
    const { pages, failures } = await planBook(await inputsOf(folder, request), folder);
    const options = await settle(workshop, {});
    return { tasks: beside(folder, pages).map((source) => ({ source, options })), failures };
  }
  const saved = await readSettings(folder);
  const tasks = Array.from(allRecords(folder), ({ source, options }) => ({
    source,
    options: {
      ...options,
      ...saved,
      crops: request.crops || options.crops,
      changes: request.changes || options.changes,
    },
  }));
  return { tasks, failures: [] };
}

async function run({ folder, device, request }: JobOrder): Promise<void> {
  // One core is left to the page.
  const workshop = new Workshop(folder, { device, threads: Math.max(1, availableParallelism() - 1) });
  const { tasks, failures } = await plan(workshop, request);
  const told = ({ input, error = '' }: FileResult): JobState['failures'][number] => ({
    input: input.replace(/^.*uploads.[0-9a-f-]{36}./, ''),
    error,
  });
  const failed = failures.map(told);
  const next = (done: number): Partial<JobState> => ({
    status: 'running',
    done,
    current: tasks[done]?.source.stem,
    failures: failed.slice(0, 50),
  });
  await tell({ ...next(0), total: tasks.length, first: tasks[0] && idOf(tasks[0].source.stem) });
  await runBook(workshop, tasks, {
    failures,
    onNotice: (notice) => notice.startsWith('Waiting') && tell({ status: 'waiting' }),
    onProgress(result, done) {
      if (result.error) failed.push(told(result));
      tell(next(done));
    },
    async finish() {
      if (request.kind !== 'export' || request.to === 'folder') return;
      const content = await bundleOf(request.to, folder, allRecords(folder));
      await (await OutputFolder.open(folder, 'restore')).write(join(folder, bundleName(request.to)), content);
    },
  });
}

setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
process.on('disconnect', () => process.exit());
process.once('message', async (order: JobOrder) => {
  await tell(
    await run(order).then(
      () => ({ status: 'done' }),
      (error) => ({ status: 'failed', error: messageOf(error) }),
    ),
  );
  process.exit();
});
