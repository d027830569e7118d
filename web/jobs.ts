// Adding pages and exporting, which the server does in its own time.
import { signal } from '@preact/signals';
import type { JobRequest, JobState } from '../src/server/protocol.ts';
import { ask, download } from './api.ts';
import { allSaved, book, choose, complain, loadBook, notice, showPage } from './book.ts';
import { words } from './words.ts';

const POLL_MS = 300;
const ACCEPTED = /\.(png|jpe?g|tiff?|webp|jp2|j2k|jpx|jpf|pdf|zip|xml|alto|json)$/i;

/** The job under way, or the copying that comes before one. */
export const progress = signal<
  | {
      phase: 'uploading' | 'preparing' | 'restoring' | 'exporting' | 'waiting';
      done: number;
      total: number;
      current?: string;
    }
  | undefined
>(undefined);

let uploads: AbortController | undefined;
let watching = false;

function announce({ status, request, failures, error }: JobState): void {
  const details = failures.map(({ input, error: cause }) => `${input}: ${cause}`);
  if (status === 'cancelled') notice.value = { text: words.value.cancelled };
  else if (error || details.length)
    notice.value = { text: words.value.failed, details: error ? [error, ...details] : details, bad: true };
  else if (request.kind === 'export')
    notice.value = { text: words.value.exported, details: [book.value?.folder ?? ''] };
  if (status === 'done' && request.kind === 'export' && request.to !== 'folder') download(`exports/${request.to}`, '');
}

const isUnderWay = (job: JobState | null): job is JobState => job?.status === 'running' || job?.status === 'waiting';

/** Follows the server's jobs until none is left, and shows each page as it is finished. */
export async function watchJobs(job?: JobState | null): Promise<void> {
  job ??= await ask<JobState | null>('GET', 'job');
  if (watching || !isUnderWay(job)) return;
  watching = true;
  try {
    for (let seen = { number: 0, done: 0 }; job; job = await ask<JobState | null>('GET', 'job')) {
      const { number, done, total, current, status, request, first } = job;
      const wasDone = seen.number === number ? seen.done : 0;
      if (done > wasDone || !isUnderWay(job)) await loadBook();
      if (done > 0 && wasDone === 0 && first && request.kind !== 'export') showPage(first);
      seen = { number, done };
      if (status !== 'running' && status !== 'waiting') return announce(job);
      const phase =
        status === 'waiting'
          ? status
          : total === 0
            ? 'preparing'
            : request.kind === 'export'
              ? 'exporting'
              : 'restoring';
      progress.value = { phase, done, total, current };
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  } finally {
    [watching, progress.value] = [false, undefined];
  }
}

export async function startJob(request: JobRequest): Promise<void> {
  if (request.kind === 'export') choose();
  await allSaved();
  await ask<JobState>('POST', 'job', request).then(watchJobs).catch(complain);
}

export function cancelJob(): void {
  uploads?.abort();
  ask('DELETE', 'job').catch(complain);
}

/** Copies the files into the output folder under their names, and restores them. One that is refused costs only itself. */
export async function addFiles(files: [name: string, file: File][]): Promise<void> {
  const batch = crypto.randomUUID();
  const refused: string[] = [];
  uploads = new AbortController();
  const { signal: stop } = uploads;
  notice.value = undefined;
  for (const [done, [name, file]] of files.entries()) {
    progress.value = { phase: 'uploading', done, total: files.length, current: name };
    await ask('PUT', `uploads/${batch}?${new URLSearchParams({ name })}`, file, stop).catch((error) =>
      refused.push(`${name}: ${error.message}`),
    );
  }
  progress.value = undefined;
  if (stop.aborted) return;
  if (refused.length) notice.value = { text: words.value.failed, details: refused, bad: true };
  if (refused.length < files.length) await startJob({ kind: 'upload', batch });
}

async function filesUnder(entry: FileSystemEntry, named: boolean): Promise<[string, File][]> {
  if (entry.name.startsWith('.')) return [];
  if (entry.isFile) {
    if (!named && !ACCEPTED.test(entry.name)) return [];
    return [
      [
        entry.fullPath.slice(1),
        await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
      ],
    ];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: [string, File][] = [];
  // A folder is listed a hundred entries at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files;
    for (const inner of entries) files.push(...(await filesUnder(inner, false)));
  }
}

export async function addDropped({ items }: DataTransfer): Promise<void> {
  const found = [...items].map((item): Promise<[string, File][]> | [string, File][] => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesUnder(entry, true) : file ? [[file.name, file]] : [];
  });
  await addFiles((await Promise.all(found)).flat());
}
