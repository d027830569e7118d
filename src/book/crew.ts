import { type ChildProcess, fork } from 'node:child_process';
import { statSync } from 'node:fs';
import { processesFor } from '../base/concurrency.js';
import { packagePath } from '../base/files.js';
import { quantile } from '../base/numbers.js';
import type { FileResult } from '../formats/file-job.js';
import type { PageTask } from './records.js';
import type { PageSource } from './source.js';

/** A process takes about as long to start as this many lines take to restore. */
const LINES_PER_PROCESS = 80;
/** Files larger than this are taken for pages, which keep all threads busy by themselves and need far more memory. */
const LARGEST_LINE = 200_000;

export type Order = { id: number; task: PageTask };
export type Answer = 'ready' | { id: number; result: FileResult } | { id: number; code?: string; message: string };

/** How many one-thread processes should share the pages. A line is too small for the network to spread over threads. */
export function crewSize(pages: PageSource[], threads: number): number {
  const sizes = pages
    .slice(0, 50)
    .map(({ place, page }) =>
      'path' in place && !page
        ? (statSync(place.path, { throwIfNoEntry: false })?.size ?? 0) / (place.entry ? pages.length : 1)
        : Number.POSITIVE_INFINITY,
    );
  const areLines = quantile(sizes, 0.5) < LARGEST_LINE;
  return areLines ? processesFor(pages.length, LINES_PER_PROCESS, threads) : 1;
}

interface Hand {
  busy: number;
  run(task: PageTask): Promise<FileResult>;
}

/** This process and its helpers. They are processes because ONNX Runtime's binding does not work in worker threads. */
export class Crew {
  private readonly hands: Hand[];
  private readonly children: ChildProcess[];
  private orders = 0;

  constructor(own: Hand['run'], size: number, folder: string, writer = '') {
    this.hands = [{ busy: 0, run: own }];
    this.children = Array.from({ length: size - 1 }, () => this.hire(folder, writer));
  }

  private hire(folder: string, writer: string): ChildProcess {
    const child = fork(packagePath('dist', 'book', 'crew-process.js'), [folder, writer], { execArgv: [] });
    const waiting = new Map<number, { task: PageTask; resolve(result: FileResult | Promise<FileResult>): void }>();
    const hand: Hand = {
      busy: 0,
      run: (task) =>
        new Promise((resolve) => {
          waiting.set(++this.orders, { task, resolve });
          child.send({ id: this.orders, task } satisfies Order);
        }),
    };
    child.on('message', (answer: Answer) => {
      if (answer === 'ready') return this.hands.push(hand);
      waiting
        .get(answer.id)
        ?.resolve(
          'result' in answer
            ? answer.result
            : Promise.reject(Object.assign(new Error(answer.message), { code: answer.code })),
        );
      return waiting.delete(answer.id);
    });
    // The work of a helper that dies, or never starts, falls to this process.
    child.on('error', () => child.kill());
    child.on('exit', () => {
      hand.busy = Number.POSITIVE_INFINITY;
      for (const { task, resolve } of waiting.values()) resolve(this.hands[0].run(task));
    });
    return child;
  }

  run(task: PageTask): Promise<FileResult> {
    const hand = this.hands.reduce((idlest, other) => (other.busy <= idlest.busy ? other : idlest));
    hand.busy++;
    return hand.run(task).finally(() => hand.busy--);
  }

  dismiss(): void {
    for (const child of this.children) child.kill();
  }
}
