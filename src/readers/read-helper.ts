import { type ChildProcess, fork, type StdioOptions } from 'node:child_process';
import { packagePath } from '../base/files.js';
import type { LineRead } from './read-paths.js';

/** Another process with one of our readers on one thread, since a line is too small to spread over several. */
export class ReadingHelper {
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, (lines?: LineRead[]) => void>();
  private orders = 0;

  constructor(reader: string) {
    const stdio: StdioOptions = ['ignore', 'ignore', 'ignore', 'ipc'];
    this.child = fork(packagePath('dist', 'readers', 'read-process.js'), [reader], { execArgv: [], stdio });
    this.child.on('message', ([id, lines]: [number, LineRead[]]) => {
      this.waiting.get(id)?.(lines);
      this.waiting.delete(id);
    });
    for (const event of ['error', 'exit'])
      this.child.on(event, () => {
        for (const resolve of this.waiting.values()) resolve();
      });
  }

  /** Gives nothing if the process has died, and the caller must then read them itself. */
  read(paths: string[]): Promise<LineRead[] | undefined> {
    return new Promise((resolve) => {
      this.waiting.set(++this.orders, resolve);
      this.child.send([this.orders, paths], (error) => error && resolve(undefined));
    });
  }

  dismiss(): void {
    this.child.kill();
  }
}
