import { type ChildProcess, fork, type StdioOptions } from 'node:child_process';
import { messageOf } from './errors.ts';
import { packagePath } from './files.ts';

type Work<Task, Result> = (task: Task) => Promise<Result>;
type Order<Task> = { id: number; task: Task };
type Answer<Result> = 'ready' | { id: number; result: Result } | { id: number; code?: string; message: string };

interface Hand<Task, Result> {
  busy: number;
  run: Work<Task, Result>;
}

/** A helper need say nothing: the work of one that dies, or never starts, falls to this process. */
const SILENT: StdioOptions = ['ignore', 'ignore', 'ignore', 'ipc'];

/** Pixel buffers are freed only when V8's young heap fills, so one that grows holds some 70 MB of dead ones. */
const SMALL_YOUNG_HEAP = '--max-semi-space-size=1';

/** This process and its helpers. They are processes because ONNX Runtime's binding does not work in worker threads. */
export class Crew<Task, Result> {
  private readonly hands: Hand<Task, Result>[];
  private readonly children: ChildProcess[];
  private orders = 0;

  /** `size` counts this process. Each helper runs `program`, a file in `dist` that calls `joinCrew`. */
  constructor(own: Work<Task, Result>, size: number, program: string, args: string[]) {
    this.hands = [{ busy: 0, run: own }];
    this.children = Array.from({ length: size - 1 }, () => this.hire(program, args));
  }

  private hire(program: string, args: string[]): ChildProcess {
    const child = fork(packagePath('dist', program), args, { execArgv: [SMALL_YOUNG_HEAP], stdio: SILENT });
    const waiting = new Map<number, { task: Task; resolve(result: Result | Promise<Result>): void }>();
    const hand: Hand<Task, Result> = {
      busy: 0,
      run: (task) =>
        new Promise((resolve) => {
          waiting.set(++this.orders, { task, resolve });
          child.send({ id: this.orders, task } satisfies Order<Task>);
        }),
    };
    child.on('message', (answer: Answer<Result>) => {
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
    child.on('error', () => child.kill());
    child.on('exit', () => {
      hand.busy = Number.POSITIVE_INFINITY;
      for (const { task, resolve } of waiting.values()) resolve(this.hands[0].run(task));
    });
    return child;
  }

  run(task: Task): Promise<Result> {
    const hand = this.hands.reduce((idlest, other) => (other.busy <= idlest.busy ? other : idlest));
    hand.busy++;
    return hand.run(task).finally(() => hand.busy--);
  }

  dismiss(): void {
    for (const child of this.children) child.kill();
  }
}

/** In a helper: takes the parent's tasks, and ends with it. */
export function joinCrew<Task, Result>(work: Work<Task, Result>): void {
  const answer = (message: Answer<Result>): unknown => process.send?.(message, () => {});
  process.on('disconnect', () => process.exit());
  process.on('message', ({ id, task }: Order<Task>) =>
    work(task).then(
      (result) => answer({ id, result }),
      (error) => answer({ id, code: error.code, message: messageOf(error) }),
    ),
  );
  answer('ready');
}
