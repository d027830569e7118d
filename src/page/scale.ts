import { clamp, quantile } from '../base/numbers.ts';
import { estimateLineHeight, looksLikeLine } from '../image/line-height.ts';
import { insidePadding } from '../image/padding.ts';
import { boundsOf, type Point, thicknessOf } from '../image/polygon.ts';
import type { Raster } from '../image/raster.ts';
import { estimateStrokeWidth } from '../image/stroke-width.ts';

/** A line's height in stroke widths: the least, the usual and the most that a hand is taken to have. */
const [BOLDEST, USUAL, FINEST] = [10, 14.5, 24];
/** A line is at least this many of its broader strokes high, or the bars of a Kufic hand would be taken for blots. */
const BROADEST = 8.5;
/** Rows that lie closer than this many stroke widths are not lines of writing. */
const CLOSEST_ROWS = 7;
/** One line's ascenders, body and descenders repeat a little too, but not as its neighbours would. */
const ROW_LIKENESS = 0.15;
/** A taller image gets the benefit of the doubt: as a page it is scaled by its own writing, and as a line it could be ruined. */
const TALL = 420;
/** Three lines that can be read need this many pixels. */
const LOWEST_PAGE = 144;

/**
 * The height of a page's lines, or nothing if it shows no strokes. Without a layout's `lines`, the spacing of the rows and the width of the strokes
 * check each other: airy lines would otherwise shrink a fine hand until its dots were specks.
 */
export function pageLineHeight(page: Raster, lines: readonly (readonly Point[])[] = []): number | undefined {
  // A slanting line's box is far higher than its writing.
  if (lines.length)
    return quantile(
      lines.map((line) => Math.min(boundsOf(line).height, 1.7 * thicknessOf(line))),
      0.5,
    );
  const [rows, { usual: stroke = 0, broad = 0 } = {}] = [estimateLineHeight(page), estimateStrokeWidth(page)];
  if (!stroke || !rows) return rows ?? (USUAL * stroke || undefined);
  if (rows < 5 * stroke) return rows;
  return clamp(Math.max(Math.sqrt(rows * USUAL * stroke), BROADEST * broad), BOLDEST * stroke, FINEST * stroke);
}

/** Whether an image that comes with no layout is one line. A strip that holds three rows of writing or more is a page. */
export function isLine(image: Raster): boolean {
  if (!looksLikeLine(image)) return false;
  if (image.height < LOWEST_PAGE) return true;
  const stroke = estimateStrokeWidth(image)?.usual;
  if (!stroke || image.height < FINEST * stroke) return true;
  return (
    (estimateLineHeight(image, image.height < TALL ? ROW_LIKENESS : 0) ?? 0) < CLOSEST_ROWS * stroke ||
    insidePadding(image) !== undefined
  );
}
