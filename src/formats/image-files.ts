import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, relative, resolve } from 'node:path';
import { TarmimError } from '../base/errors.ts';

/** Folders that exports and data sets make, whose names say nothing of the manuscript. */
export const GENERIC_FOLDER = /^(images?|pages?|alto|lines|xml)$/i;

export function isImageName(path: string): boolean {
  return /\.(png|jpe?g|tiff?|webp|jp2|j2k|jpx|jpf)$/i.test(path);
}

/** Every file under `folder`, in name order, but for hidden ones and those under `skip`. Links are followed once. */
export async function listFiles(folder: string, skip?: string): Promise<string[]> {
  const seen = new Set([skip && (await realpath(skip).catch(() => undefined))]);
  const files: string[] = [];
  async function visit(current: string): Promise<void> {
    seen.add(await realpath(current));
    const entries = await readdir(current, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (entry.name.startsWith('.') || entry.name === '__MACOSX') continue;
      const path = join(current, entry.name);
      // A dangling link stays in the list, and fails by name when it is read.
      const kind = entry.isSymbolicLink() ? await stat(path).catch(() => entry) : entry;
      if (!kind.isDirectory()) files.push(path);
      else if (!seen.has(await realpath(path))) await visit(path);
    }
  }
  await visit(folder);
  return files;
}

export interface FoundImage {
  path: string;
  /** The path from the folder that was given, or the bare name of a file that was. */
  name: string;
}

/** The images that files and folders stand for. A file that is missing is kept, to fail by name in its turn. */
export async function findImages(inputs: readonly string[], skip?: string): Promise<FoundImage[]> {
  const found = new Map<string, FoundImage>();
  for (const input of inputs) {
    const isFolder = (await stat(input).catch(() => undefined))?.isDirectory();
    const paths = isFolder ? (await listFiles(input, skip)).filter(isImageName) : [input];
    for (const path of paths) {
      if (!found.has(resolve(path)))
        found.set(resolve(path), { path, name: isFolder ? relative(input, path) : basename(path) });
    }
  }
  if (found.size === 0)
    throw new TarmimError(`no images (PNG, JPEG, TIFF, WebP, JPEG 2000) found in ${inputs.join(', ')}`);
  return [...found.values()];
}
