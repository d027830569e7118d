import { statSync } from 'node:fs';
import { basename, isAbsolute, join, normalize, relative, resolve } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { byName, decodeText, readText, stemOf } from '../base/files.ts';
import type { FileResult } from '../formats/file-job.ts';
import { download, isUrl } from '../formats/http.ts';
import { parseManifest } from '../formats/iiif-manifest.ts';
import { isImageName, listFiles } from '../formats/image-files.ts';
import { expectBytes, LIMITS } from '../formats/limits.ts';
import type { Shelf } from './shelf.ts';
import type { FilePlace, Found, Place } from './source.ts';

export interface Listed<Where extends Place = Place> extends Found<Where> {
  /** Which of the inputs it came from. */
  from: number;
  /** Its place in the binding, where a METS file gives that. */
  order?: string;
}

export interface Listing {
  images: Listed[];
  layouts: Listed<FilePlace>[];
  /** Inputs, and parts of them, that could not be listed. */
  failures: FileResult[];
}

const isLayoutName = (name: string): boolean => /\.(xml|alto)$/i.test(name);
const isMets = ({ name }: Found): boolean => /^mets\.xml$/i.test(basename(name));
/** What Transkribus puts beside its pages. */
const isCatalogue = ({ name }: Found): boolean => /^(metadata|doc)\.xml$/i.test(basename(name));

export function pageNumber(number: number): string {
  return `${number}`.padStart(4, '0');
}

async function listManifest(input: string, from: number): Promise<Listed[]> {
  if (!isUrl(input)) expectBytes('manifest', statSync(input).size, LIMITS.manifestBytes);
  const { label, images } = parseManifest(
    isUrl(input) ? decodeText(await download(input, LIMITS.manifestBytes)) : await readText(input),
  );
  const title = [...(label.match(/[\p{L}\p{N}]+/gu) ?? ['page']).join('-')].slice(0, 48).join('');
  return images.map((iiif, i) => ({
    input: `${input}, page ${i + 1}`,
    name: `${title}_${pageNumber(i + 1)}.jpg`,
    place: { iiif },
    from,
  }));
}

async function listZip(
  input: string,
  from: number,
  shelf: Shelf,
  failures: FileResult[],
): Promise<Listed<FilePlace>[]> {
  const path = resolve(input);
  return (await shelf.archive(path)).names.flatMap((entry) => {
    const file = { input: `${input}/${entry}`, name: normalize(entry), place: { path, entry }, from };
    if (!isAbsolute(entry) && !/^[a-z]:|(^|\/)\.\.(\/|$)|\0/i.test(entry)) return [file];
    failures.push({ input: file.input, outputs: [], error: 'its name points outside the archive' });
    return [];
  });
}

/** In the order of their names, or as a METS file beside them lists them. */
async function bound(files: Listed<FilePlace>[], shelf: Shelf): Promise<Listed<FilePlace>[]> {
  const [mets, ...others] = files.filter(isMets);
  const text = mets && others.length === 0 ? await shelf.xml(mets.place).catch(() => '') : '';
  const ranks = new Map([...text.matchAll(/href="([^"]+)"/g)].map(([, href], rank) => [stemOf(href), rank]));
  const images = files.filter(({ name }) => isImageName(name));
  if (images.length > 0 && images.every(({ name }) => ranks.has(stemOf(name)))) {
    const [first] = images.map(({ name }) => name).sort(byName);
    for (const image of images) image.order = `${first} ${ranks.get(stemOf(image.name))}`;
  }
  return files.sort((a, b) => byName(a.order ?? a.name, b.order ?? b.name));
}

/** Every image and layout that the inputs stand for. A file that is missing is kept, to fail by name in its turn. */
export async function listInputs(inputs: readonly string[], shelf: Shelf, out: string): Promise<Listing> {
  const listing: Listing = { images: [], layouts: [], failures: [] };
  const seen = new Set([JSON.stringify({ path: resolve(out) })]);
  const add = (file: Listed<FilePlace>, named = false): void => {
    if (seen.size === seen.add(JSON.stringify(file.place)).size || isMets(file)) return;
    if (!isLayoutName(file.name)) {
      if (named || isImageName(file.name) || /\.pdf$/i.test(file.name)) listing.images.push(file);
    } else if (!isCatalogue(file)) listing.layouts.push(file);
  };
  for (const [from, input] of inputs.entries()) {
    const onDisk = (path: string, name: string): Listed<FilePlace> => ({
      input: path,
      name,
      place: { path: resolve(path) },
      from,
    });
    try {
      const isFolder = !isUrl(input) && statSync(input, { throwIfNoEntry: false })?.isDirectory();
      if (isFolder || (!isUrl(input) && /\.zip$/i.test(input))) {
        const files = isFolder
          ? (await listFiles(input, out)).map((path) => onDisk(join(path), relative(input, path)))
          : await listZip(input, from, shelf, listing.failures);
        for (const file of await bound(files, shelf)) add(file);
      } else if (isUrl(input) || /\.json$/i.test(input)) listing.images.push(...(await listManifest(input, from)));
      else add(onDisk(input, basename(input)), true);
    } catch (error) {
      listing.failures.push({ input, outputs: [], error: messageOf(error) });
    }
  }
  return listing;
}
