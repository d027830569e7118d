import { statSync } from 'node:fs';
import { basename, dirname, join, sep, win32 } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { stemOf } from '../base/files.ts';
import { GENERIC_FOLDER, isImageName } from '../formats/image-files.ts';
import { parseLayout, placesOfImage } from '../formats/layout.ts';
import { folded } from '../formats/output-plan.ts';
import type { Listed, Listing } from './list-files.ts';
import type { Shelf } from './shelf.ts';
import type { FilePlace } from './source.ts';

interface Unpaired {
  xml: Listed<FilePlace>;
  imageName: string;
  hasLines: boolean;
}

/** An entry is taken to lie under its archive, as if that were a folder. */
function pathOf({ path, entry = '' }: FilePlace): string {
  return join(path, entry);
}

/** `vol1/alto` and `vol1/images` are one book. */
function bookOf({ name }: Listed): string {
  return dirname(name)
    .split(sep)
    .filter((folder) => folder !== '.' && !GENERIC_FOLDER.test(folder))
    .join(sep);
}

/**
 * An image that was not among the inputs may lie in the layout's own folder, or just above a folder such as `page`.
 * No name in a layout leads further than that.
 */
function nextTo({ xml, imageName }: Unpaired): Listed<FilePlace> | undefined {
  if (xml.place.entry !== undefined) return undefined;
  const folder = dirname(xml.place.path);
  const near = GENERIC_FOLDER.test(basename(folder)) ? [folder, dirname(folder)] : [folder];
  const path = placesOfImage(xml.place.path, imageName).find(
    (own) =>
      near.includes(dirname(own)) &&
      isImageName(own) &&
      !own.includes('\0') &&
      statSync(own, { throwIfNoEntry: false })?.isFile(),
  );
  return path === undefined
    ? undefined
    : { input: path, name: join(bookOf(xml), basename(path)), place: { path }, from: xml.from };
}

async function readHeads({ layouts, failures }: Listing, shelf: Shelf): Promise<Unpaired[]> {
  const heads: Unpaired[] = [];
  for (const xml of layouts) {
    try {
      const layout = parseLayout(await shelf.xml(xml.place));
      if (layout) heads.push({ xml, imageName: layout.imageName, hasLines: layout.lines.length > 0 });
    } catch (error) {
      failures.push({ input: xml.input, outputs: [], error: messageOf(error) });
    }
  }
  return heads.sort((a, b) => Number(b.hasLines) - Number(a.hasLines));
}

/** Gives each image its layouts. An image that a layout brings with it is added to the listing, and a layout with none fails. */
export async function pairLayouts(listing: Listing, shelf: Shelf): Promise<Map<Listed, Listed<FilePlace>[]>> {
  const pairs = new Map<Listed, Listed<FilePlace>[]>();
  const pair = (image: Listed, { xml }: Unpaired): unknown => pairs.getOrInsert(image, []).push(xml);
  const heads = await readHeads(listing, shelf);
  if (heads.length === 0) return pairs;

  const byPath = new Map(
    listing.images.flatMap((image) =>
      'path' in image.place ? [[pathOf(image.place).normalize(), image] as const] : [],
    ),
  );
  const strays = heads.filter((head) => {
    const image = placesOfImage(pathOf(head.xml.place), head.imageName)
      .map((path) => byPath.get(path.normalize()))
      .find(Boolean);
    return !(image && pair(image, head));
  });

  const byStem = Map.groupBy(
    listing.images.filter((image) => !pairs.has(image)),
    (image) => folded(stemOf(image.name)),
  );
  for (const head of strays) {
    const { xml, imageName } = head;
    const bare = win32.basename(imageName);
    const namesakes = (byStem.get(folded(stemOf(bare))) ?? byStem.get(folded(stemOf(xml.name))) ?? []).filter(
      (image) => image.from !== xml.from || bookOf(image) === bookOf(xml),
    );
    const likeliest = [
      (image: Listed) => bookOf(image) === bookOf(xml),
      (image: Listed) => folded(basename(image.name)) === folded(bare),
    ].reduce((kept, test) => (kept.some(test) ? kept.filter(test) : kept), namesakes);
    const brought = likeliest.length ? undefined : nextTo(head);
    if (brought && !byPath.has(brought.place.path)) {
      byPath.set(brought.place.path, brought);
      listing.images.push(brought);
    }
    const image = brought ? byPath.get(brought.place.path) : likeliest.length === 1 && likeliest[0];
    if (image) pair(image, head);
    else {
      const where = likeliest.length
        ? `could be any of ${likeliest.map(({ input }) => input).join(', ')}`
        : `is not in ${dirname(xml.input)}, nor among the inputs in ${dirname(dirname(xml.input))} or elsewhere: give the folder of images as another input`;
      listing.failures.push({ input: xml.input, outputs: [], error: `its image "${imageName}" ${where}` });
    }
  }
  return pairs;
}
