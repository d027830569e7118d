import type { TrainProgress } from '../train/loop.ts';

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** One line on stderr, rewritten in place on a terminal; in a log it gets a new line now and then. */
export class ProgressLine {
  private shownAt = performance.now();

  update(text: string): void {
    const { isTTY } = process.stderr;
    if (performance.now() - this.shownAt < (isTTY ? 100 : 10_000)) return;
    this.shownAt = performance.now();
    process.stderr.write(isTTY ? `\r\x1b[K${text}` : `${text}\n`);
  }

  showTraining({ step, steps, loss, secondsLeft, waiting, validation }: TrainProgress): void {
    const text = `step ${step}/${steps}  loss ${loss.toPrecision(4)}  ${duration(secondsLeft)} left  waiting for data ${(100 * waiting).toFixed(1)}%`;
    const figures = Object.entries(validation ?? {}).map(([name, value]) => `${name} ${value.toFixed(2)}`);
    if (validation) this.print(`${text}  val: ${figures.join(', ')}`);
    else this.update(text);
  }

  /** A line that stays. */
  readonly print = (text: string): void => {
    process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${text}\n`);
  };
}
