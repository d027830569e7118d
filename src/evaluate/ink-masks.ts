import { stemOf } from '../base/files.ts';
import { mean } from '../base/numbers.ts';
import type { Scan } from '../corpus/dataset.ts';
import { readInkMask } from '../corpus/masked-pages.ts';
import { readRgb } from '../formats/picture.ts';
import { type Raster, toGrey } from '../image/raster.ts';
import { fMeasure, otsu, sauvola } from './binarise.ts';
import { type Difference, difference, type Share } from './difference.ts';

export interface InkRow {
  name: string;
  /** The ink F-measure of each page, as a percentage, and their mean. */
  pages: number[];
  mean: number;
  /** Against Otsu's threshold on the untouched pages, and against Sauvola's. */
  change?: Difference;
  againstSauvola?: Difference;
}

/** How well a threshold finds the true ink of pages that have a mask of it. */
export interface InkTable {
  pages: string[];
  rows: InkRow[];
}

export interface PageMethod {
  name: string;
  restorePage(page: Raster): Promise<Raster>;
}

/** Each method's result is cut at Otsu's threshold. */
export async function scoreInkMasks(scans: Scan[], methods: PageMethod[], seed: number): Promise<InkTable> {
  const names = ['untouched', 'untouched, Sauvola', ...methods.map(({ name }) => name)];
  const scores = names.map((): number[] => []);
  for (const { path, mask } of scans) {
    const page = await readRgb(path);
    const ink = await readInkMask(mask as string, page);
    const found = [otsu(toGrey(page)), sauvola(toGrey(page))];
    for (const method of methods) found.push(otsu(toGrey(await method.restorePage(page))));
    for (const [row, isInk] of found.entries()) scores[row].push(fMeasure(isInk, ink));
  }
  const shares = scores.map((row) => row.map((total): Share => ({ total, weight: 1 })));
  const against = (base: number, row: number): Difference | undefined =>
    row > base ? difference(shares[base], shares[row], 'higher', seed) : undefined;
  return {
    pages: scans.map(({ path }) => stemOf(path)),
    rows: scores.map((pages, row) => ({
      name: names[row],
      pages,
      mean: mean(pages),
      change: against(0, row),
      againstSauvola: against(1, row),
    })),
  };
}
