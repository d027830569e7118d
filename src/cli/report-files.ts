import type { FileResult } from '../formats/file-job.ts';
import { duration, ProgressLine } from './progress.ts';

/** Shows a file job's progress and failures on stderr, and sets the exit status. */
export class FileReport extends ProgressLine {
  private readonly began = performance.now();

  readonly onProgress = ({ input, error, note }: FileResult, done: number, total: number): void => {
    if (error ?? note) this.print(`tarmim: ${input}: ${error ?? note}`);
    const seconds = (performance.now() - this.began) / 1000;
    this.update(`${done}/${total}  ${duration((seconds * (total - done)) / done)} left`);
  };

  finish(verb: string, results: FileResult[], out?: string): void {
    const failed = results.filter((result) => result.error).length;
    if (failed > 0) process.exitCode = 1;
    if (out === undefined) return;
    const seconds = ((performance.now() - this.began) / 1000).toFixed(1);
    const done = results.filter(({ error, outputs }) => !error && outputs.length > 0).length;
    this.print(`${verb} ${done} of ${results.length} into ${out} in ${seconds} s`);
  }
}
