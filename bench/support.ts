import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const CLI = resolve('dist/cli/main.js');

export function corpusPath(...parts: string[]): string {
  if (!process.env.TARMIM_SHARED) throw new Error('set TARMIM_SHARED to the folder that holds corpus/');
  return join(process.env.TARMIM_SHARED, 'corpus', ...parts);
}

/** A folder that is removed when the process ends. */
export function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), 'tarmim-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  return folder;
}

export function run(program: string, args: string[], cwd?: string): string {
  return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });
}

export async function secondsFor(job: () => unknown): Promise<number> {
  const began = performance.now();
  await job();
  return (performance.now() - began) / 1000;
}
