import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, readFileSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, extname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';

/** A path inside the installed package. */
export function packagePath(...parts: string[]): string {
  return join(import.meta.dirname, '../..', ...parts);
}

export const VERSION: string = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')).version;

/** A path inside the user's cache of builds and downloads. */
export function cachePath(...parts: string[]): string {
  const { TARMIM_CACHE, XDG_CACHE_HOME } = process.env;
  return join(TARMIM_CACHE ?? join(XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'tarmim'), ...parts);
}

export function stemOf(path: string): string {
  return basename(path, extname(path));
}

/** Reads UTF-8, with or without a byte-order mark; any other encoding is an error, not garbled text. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
}

export async function readText(path: string): Promise<string> {
  return decodeText(await readFile(path));
}

export function headOf(path: string, length: number): Promise<Buffer> {
  return buffer(createReadStream(path, { end: length - 1 }));
}

export function sha256(content: Uint8Array | string): string {
  return createHash('sha256').update(content).digest('hex');
}

/** Orders names as people do: page 2 before page 10. */
export function byName(a: string, b: string): number {
  const [one, other] = [a, b].map((name) => name.replace(/\d+/g, (digits) => digits.padStart(12, '0')));
  return one === other ? Number(a > b) - Number(a < b) : one < other ? -1 : 1;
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
