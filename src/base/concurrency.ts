/** Yields `job`'s results in the items' order, with up to `width` jobs under way, so memory stays flat. */
export async function* inOrder<T, R>(
  items: Iterable<T>,
  width: number,
  job: (item: T) => Promise<R>,
): AsyncGenerator<R> {
  const running: Promise<R>[] = [];
  for (const item of items) {
    const result = job(item);
    // A failure surfaces when its turn comes; until then it must not count as unhandled.
    result.catch(() => {});
    running.push(result);
    if (running.length >= width) yield await (running.shift() as Promise<R>);
  }
  for (const result of running) yield await result;
}

export function mapInOrder<T, R>(items: Iterable<T>, width: number, job: (item: T) => Promise<R>): Promise<R[]> {
  return Array.fromAsync(inOrder(items, width, job));
}

export function* range(from: number, to: number): Generator<number> {
  for (let i = from; i < to; i++) yield i;
}

const MAX_PROCESSES = 16;

/** How many one-thread processes should share `items`, where one repays its start only if it gets `least` of them. */
export function processesFor(items: number, least: number, threads: number): number {
  return Math.max(1, Math.min(threads, MAX_PROCESSES, Math.floor(items / least)));
}

/** Lets jobs in, in their order, while their sizes fit a budget. One that is larger than the budget runs alone. */
export class Budget {
  private used = 0;
  private readonly waiting: { size: number; enter: () => void }[] = [];
  private readonly total: number;

  constructor(total: number) {
    this.total = total;
  }

  /** Resolves to the function that gives the share back. */
  async take(size: number): Promise<() => void> {
    await new Promise<void>((enter) => {
      this.waiting.push({ size, enter });
      this.admit();
    });
    return () => {
      this.used -= size;
      this.admit();
    };
  }

  private admit(): void {
    for (
      let [next] = this.waiting;
      next && (this.used === 0 || this.used + next.size <= this.total);
      [next] = this.waiting
    ) {
      this.used += next.size;
      this.waiting.shift();
      next.enter();
    }
  }
}
