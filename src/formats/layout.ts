import { existsSync } from 'node:fs';
import { dirname, join, win32 } from 'node:path';
import { TarmimError } from '../base/errors.ts';
import { readText, stemOf } from '../base/files.ts';
import { clamp, quantile } from '../base/numbers.ts';
import { boundsOf, cornersOf, crossesItself, type Point } from '../image/polygon.ts';
import type { Size } from '../image/raster.ts';
import { readAlto } from './alto.ts';
import type { Layout } from './layout-types.ts';
import { expectBytes, LIMITS } from './limits.ts';
import { readPageXml } from './page-xml.ts';
import { parseXml } from './xml.ts';

/** Reads ALTO or PAGE. Other XML, such as METS, gives nothing. */
export function parseLayout(xml: string): Layout | undefined {
  expectBytes('XML', xml.length, LIMITS.xmlBytes);
  const root = parseXml(xml);
  if (root.localName === 'alto') return readAlto(root);
  if (root.localName === 'PcGts') return readPageXml(root);
  return undefined;
}

export async function readLayout(path: string): Promise<Layout | undefined> {
  return parseLayout(await readText(path));
}

const SAME_STEM = ['jpg', 'png', 'tif', 'jpeg', 'tiff', 'jp2', 'webp', 'JPG', 'TIF'];

/** Where a layout's image may be, the likeliest first: beside it and one folder up, by the name it gives, then by its own stem. */
export function placesOfImage(xmlPath: string, imageName: string): string[] {
  const given = imageName ? [imageName.replaceAll('\\', '/'), win32.basename(imageName)] : [];
  const names = [...given, ...SAME_STEM.map((ending) => `${stemOf(xmlPath)}.${ending}`)];
  return names.flatMap((name) => [join(dirname(xmlPath), name), join(dirname(xmlPath), '..', name)]);
}

export function findPageImage(xmlPath: string, { imageName }: Layout): string {
  const found = placesOfImage(xmlPath, imageName).find(existsSync);
  if (!found)
    throw new TarmimError(
      `its image "${imageName}" is in neither ${dirname(xmlPath)} nor ${join(xmlPath, '..', '..')}`,
    );
  return found;
}

/** The check takes the square of this; a pixel-by-pixel outline that is longer is taken as it is. */
const MAX_CHECKED_POINTS = 1000;

function hasArea(polygon: Point[]): boolean {
  const { width, height } = boundsOf(polygon);
  return polygon.length >= 3 && width > 0 && height > 0;
}

/** Each line's polygon in the image's pixels: its own, or else a band along its baseline, or else nothing. */
export function linePolygons(layout: Layout, image: Size): (Point[] | undefined)[] {
  const heights = layout.lines.filter((line) => hasArea(line.polygon)).map((line) => boundsOf(line.polygon).height);
  const band = heights.length ? quantile(heights, 0.5) : (layout.height || image.height) / 25;
  const across = image.width / (layout.width || image.width);
  const down = image.height / (layout.height || image.height);
  return layout.lines.map(({ polygon, baseline }) => {
    const above = baseline.map(([x, y]): Point => [x, y - 0.65 * band]);
    const below = baseline.map(([x, y]): Point => [x, y + 0.35 * band]).reverse();
    return [polygon, [...above, ...below]].find(hasArea)?.map(([x, y]) => [x * across, y * down]);
  });
}

/** A line of a page, in the image's pixels. */
export interface PageLine {
  id: string;
  /** As transcribed. */
  text?: string;
  /** Absent where the layout gives the line no place on the page. */
  polygon?: Point[];
  /** What its geometry lacks, if anything. */
  faults?: string[];
}

/** Each line with the best outline that it has, kept on the page. */
export function pageLines(layout: Layout, image: Size): PageLine[] {
  const seen = new Set<string>();
  return linePolygons(layout, image).map((points = [], i) => {
    const { id, text, polygon, baseline, boxed } = layout.lines[i];
    const crosses = points.length <= MAX_CHECKED_POINTS && crossesItself(points);
    const outline = crosses ? cornersOf(boundsOf(points)) : points;
    const kept = outline.map(([x, y]): Point => [clamp(x, 0, image.width), clamp(y, 0, image.height)]);
    const faults = Object.entries({
      'no polygon': boxed || !hasArea(polygon),
      'self-crossing polygon': crosses,
      'no baseline': baseline.length < 2,
      'not on the page': !hasArea(kept),
    }).flatMap(([fault, has]) => (has ? [fault] : []));
    const own = id && !seen.has(id) ? id : `${id}#${i + 1}`;
    seen.add(own);
    return { id: own, text, polygon: hasArea(kept) ? kept : undefined, faults: faults.length ? faults : undefined };
  });
}
