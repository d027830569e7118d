import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { mapInOrder, range } from '../src/base/concurrency.ts';
import { quantile, sum } from '../src/base/numbers.ts';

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

/**
 * The seconds that statements take in a process of their own, as a peer's do; this one has decoded the whole corpus, and
 * is slower for it. They see the library as `tarmim`, and `path`. Importing and `setUp` are not timed.
 */
export function secondsInProgram(statements: string, path: string, setUp = ''): number {
  const program = `import * as tarmim from './dist/index.js';
const path = process.argv[1];
${setUp};
const start = performance.now();
${statements};
console.log((performance.now() - start) / 1000);`;
  return Number(run(process.execPath, ['--input-type=module', '-e', program, path]));
}

/** What is timed is the build, as users get it. */
export function built<Module>(path: string): Promise<Module> {
  return import(resolve('dist', path));
}

export const PYTHON = resolve('.venv/bin/python');
export const PEERS_PYTHON = process.env.PEERS_PYTHON ?? resolve('.venv-peers/bin/python');

/** Prints a row of the table. `ratio` is how many times as fast as the peer Tarmim is, unless the row says otherwise. */
export function row(job: string, ours: string, peer = '', ratio?: number): void {
  console.log(`| ${job} | ${ours} | ${peer} | ${ratio ? `${ratio.toPrecision(3)}×` : ''} |`);
}

export function command(...args: string[]): Promise<number> {
  return secondsFor(() => run(process.execPath, [CLI, ...args]));
}

/** Runs the command, and samples the peak so far of its resident memory and its helpers', in MB, twice a second. */
export async function watched(...args: string[]): Promise<{ seconds: number; memory: number[] }> {
  const child = spawn(process.execPath, [CLI, ...args], { stdio: 'ignore' });
  const memory: number[] = [];
  const field = (pid: string, name: string): number =>
    Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(`${name}:\\s*(\\d+)`)?.[1] ?? 0) / 1024;
  const timer = setInterval(() => {
    try {
      const helpers = readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8').match(/\d+/g) ?? [];
      memory.push(sum([`${child.pid}`, ...helpers].map((pid) => field(pid, 'VmHWM'))));
    } catch {
      // It has just ended.
    }
  }, 500);
  const seconds = await secondsFor(async () => {
    if ((await once(child, 'exit'))[0] !== 0) throw new Error(`tarmim ${args.join(' ')} failed`);
  });
  clearInterval(timer);
  return { seconds, memory };
}

export async function medianSeconds(rounds: number, job: (round: number) => unknown): Promise<number> {
  return quantile(await mapInOrder(range(0, rounds), 1, (round) => secondsFor(() => job(round))), 0.5);
}

export async function secondsFor(job: () => unknown): Promise<number> {
  const began = performance.now();
  await job();
  return (performance.now() - began) / 1000;
}
