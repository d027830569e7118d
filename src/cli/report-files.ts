import type { FileResult } from '../formats/file-job.js';
import { duration, ProgressLine } from './progress.js';

/** Shows a file job's progress and failures on stderr, and sets the exit status. */
export class FileReport extends ProgressLine {
  private readonly began = performance.now();

  readonly onProgress = ({ input, error }: FileResult, done: number, total: number): void => {
    if (error) this.print(`tarmim: ${input}: ${error}`);
    const seconds = (performance.now() - this.began) / 1000;
    this.update(`${done}/${total}  ${duration((seconds * (total - done)) / done)} left`);
  };

  finish(verb: string, results: FileResult[], out?: string): void {
    const failed = results.filter((result) => result.error).length;
    if (failed > 0) process.exitCode = 1;
    if (out === undefined) return;
    const seconds = ((performance.now() - this.began) / 1000).toFixed(1);
    this.print(`${verb} ${results.length - failed} of ${results.length} into ${out} in ${seconds} s`);
  }
}
