/** A fault that the user can mend: the command prints its message and no stack trace. */
export class TarmimError extends Error {
  override name = 'TarmimError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT'].includes((error as NodeJS.ErrnoException).code ?? '');
}

/** Runs `job`, and puts the file's name before the cause of any failure. */
export async function naming<T>(file: string, job: () => Promise<T>): Promise<T> {
  try {
    return await job();
  } catch (cause) {
    throw new TarmimError(`${file}: ${messageOf(cause)}`, { cause });
  }
}

export function expectRange(name: string, value: number, low: number, high: number): void {
  if (!(value >= low && value <= high)) {
    throw new TarmimError(`${name}: expected a number from ${low} to ${high}, got ${value}`);
  }
}

/** Passes a value that is left out. */
export function expectOneOf(name: string, value: string | undefined, allowed: readonly string[]): void {
  if (value !== undefined && !allowed.includes(value))
    throw new TarmimError(`${name}: expected one of ${allowed.join(', ')}, got ${value}`);
}
