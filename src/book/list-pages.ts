import { dirname, extname, join } from 'node:path';
import { TarmimError } from '../base/errors.ts';
import { stemOf } from '../base/files.ts';
import type { FileResult } from '../formats/file-job.ts';
import { outputStems } from '../formats/output-plan.ts';
import { listPages } from '../formats/picture.ts';
import { type Listed, listInputs, pageNumber } from './list-files.ts';
import { pairLayouts } from './pair-layouts.ts';
import type { Shelf } from './shelf.ts';
import type { PageSource } from './source.ts';

export interface Book {
  pages: PageSource[];
  failures: FileResult[];
}

/** The pages of a file that may have several, or nothing if it is a single image. One that cannot be opened fails later. */
async function pagesIn({ name, place }: Listed, shelf: Shelf): Promise<number[] | undefined> {
  if (!('path' in place) || !/\.(tiff?|pdf)$/i.test(name)) return undefined;
  const pages = await shelf
    .peek(place)
    .then(listPages)
    .catch(() => []);
  return pages.length > 1 ? pages : undefined;
}

/** The pages of the inputs in their order, each with its layouts and a stem that no other has with any of `endings`. */
export async function listBook(
  inputs: readonly string[],
  shelf: Shelf,
  out: string,
  endings: readonly string[],
): Promise<Book> {
  const listing = await listInputs(inputs, shelf, out);
  const pairs = await pairLayouts(listing, shelf);
  const { images, failures } = listing;
  if (images.length === 0) {
    const [first] = failures;
    const more = failures.length > 1 ? ` (and ${failures.length - 1} more like it)` : '';
    throw new TarmimError(
      first
        ? `${first.input}: ${first.error}${more}`
        : `no images (PNG, JPEG, TIFF, WebP, JPEG 2000, PDF) found in ${inputs.join(', ')}`,
    );
  }
  const pages: Omit<PageSource, 'stem'>[] = [];
  const named: { name: string }[] = [];
  for (const image of images) {
    const { input, name, place, order = name } = image;
    const numbers = await pagesIn(image, shelf);
    const layouts = (pairs.get(image) ?? []).map(({ input, name, place }) => ({ input, name, place }));
    if (!numbers) {
      pages.push({ input, name, place, order, layouts });
      named.push({ name });
      continue;
    }
    for (const layout of layouts)
      failures.push({ input: layout.input, outputs: [], error: `it does not say which page of ${input} it describes` });
    for (const [i, page] of numbers.entries()) {
      pages.push({ input: `${input}, page ${page}`, name, place, page, order: `${order} ${page}`, layouts: [] });
      named.push({ name: join(dirname(name), `${stemOf(name)}_${pageNumber(i + 1)}${extname(name)}`) });
    }
  }
  const stems = outputStems(named, endings);
  return { pages: pages.map((page, i) => ({ ...page, stem: stems[i] })), failures };
}
