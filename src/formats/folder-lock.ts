import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sha256 } from '../base/files.ts';

/** A holder touches its claim this often. One that has not for this long is dead, on whatever machine it was. */
const [HEARTBEAT_MS, DEAD_MS] = [5000, 300_000];
const HOST = sha256(hostname()).slice(0, 8);

function isAlive(path: string, host: string, pid: string): boolean {
  if (Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > DEAD_MS) return false;
  try {
    return host !== HOST || process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export interface Claim {
  /** Says what is claimed; it may hold no underscore. */
  name: string;
  /** Whether another's claim may stand beside this one. By default none may. */
  allows?: (other: string) => boolean;
  onWait?: () => void;
}

/**
 * Runs `job` once no rival holds a claim in `folder`. Each claim is a file that names its process, so that one left by
 * a kill is seen to be dead at once, and it needs nothing of the file system that a network volume lacks.
 */
export async function whileHolding<T>(
  folder: string,
  { name, allows, onWait }: Claim,
  job: () => Promise<T>,
): Promise<T> {
  mkdirSync(folder, { recursive: true });
  const own = [name, HOST, process.pid, randomUUID()].join('_');
  const path = join(folder, own);
  const isRival = (file: string): boolean => {
    const [other, host, pid] = file.split('_');
    if (file === own || !pid) return false;
    if (isAlive(join(folder, file), host, pid)) return !allows?.(other);
    rmSync(join(folder, file), { force: true });
    return false;
  };
  // Claim first and look after: of two that come at once, at least one sees the other.
  for (let tries = 0; ; tries++) {
    writeFileSync(path, '');
    if (!readdirSync(folder).some(isRival)) break;
    rmSync(path);
    if (tries === 3) onWait?.();
    await sleep(20 + 200 * Math.random());
  }
  const heartbeat = setInterval(() => utimesSync(path, new Date(), new Date()), HEARTBEAT_MS).unref();
  try {
    return await job();
  } finally {
    clearInterval(heartbeat);
    rmSync(path, { force: true });
  }
}
