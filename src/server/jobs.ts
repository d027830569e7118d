import { type ChildProcess, fork } from 'node:child_process';
import { packagePath } from '../base/files.ts';
import type { Bundle } from '../book/bundle.ts';
import type { JobRequest, JobState } from './protocol.ts';

export interface JobOrder {
  folder: string;
  device?: string;
  request: JobRequest;
}

export function bundleName(kind: Bundle): string {
  return `restored.${kind}`;
}

/** Runs the page's jobs one after another, each in a process of its own. */
export class Jobs {
  /** The job under way, or the last one. */
  state?: JobState;
  private child?: ChildProcess;
  private readonly queue: JobRequest[] = [];
  private readonly folder: string;
  private readonly device?: string;

  constructor(folder: string, device?: string) {
    this.folder = folder;
    this.device = device;
  }

  add(request: JobRequest): void {
    this.queue.push(request);
    this.startNext();
  }

  /** A kill leaves nothing half written, and the pages that were finished stay. */
  cancel(): void {
    this.queue.length = 0;
    if (this.state && this.child?.kill('SIGKILL')) this.state.status = 'cancelled';
  }

  private startNext(): void {
    const request = !this.child && this.queue.shift();
    if (!request) return;
    const state: JobState = {
      number: (this.state?.number ?? 0) + 1,
      request,
      status: 'running',
      done: 0,
      total: 0,
      failures: [],
    };
    const child = fork(packagePath('dist', 'server', 'job-process.js'), { execArgv: [] });
    [this.state, this.child] = [state, child];
    let outcome: Partial<JobState> = {
      status: 'failed',
      error: 'the restoring process ended early, perhaps for want of memory',
    };
    child.on('message', (news: Partial<JobState>) => {
      // The end is told only when the next job can start, so that the page never sees a gap between the two.
      if (news.status === 'done' || news.status === 'failed') outcome = news;
      else if (state.status !== 'cancelled') Object.assign(state, news);
    });
    child.on('error', () => child.kill());
    child.on('close', () => {
      if (state.status !== 'cancelled') Object.assign(state, outcome);
      this.child = undefined;
      this.startNext();
    });
    child.send({ folder: this.folder, device: this.device, request } satisfies JobOrder);
  }
}
