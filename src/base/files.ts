import { randomUUID } from 'node:crypto';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A path inside the installed package. */
export function packagePath(...parts: string[]): string {
  return join(fileURLToPath(new URL('../..', import.meta.url)), ...parts);
}

/** A path inside the user's cache of builds and downloads. */
export function cachePath(...parts: string[]): string {
  const { TARMIM_CACHE, XDG_CACHE_HOME } = process.env;
  return join(TARMIM_CACHE ?? join(XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'tarmim'), ...parts);
}

export function stemOf(path: string): string {
  return basename(path, extname(path));
}

/** Reads UTF-8, with or without a byte-order mark; any other encoding is an error, not garbled text. */
export async function readText(path: string): Promise<string> {
  return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
}

/** The file appears whole or not at all. With `flush`, it also survives a power cut. */
export async function writeAtomically(
  path: string,
  content: Parameters<typeof writeFile>[1],
  flush = false,
): Promise<void> {
  const temporary = join(dirname(path), `.${randomUUID()}.partial`);
  try {
    await writeFile(temporary, content, { flush });
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}
