import { existsSync } from 'node:fs';
import { dirname, join, win32 } from 'node:path';
import { TarmimError } from '../base/errors.js';
import { readText, stemOf } from '../base/files.js';
import { quantile } from '../base/numbers.js';
import { boundsOf, type Point } from '../image/polygon.js';
import { readAlto } from './alto.js';
import type { Layout } from './layout-types.js';
import { readPageXml } from './page-xml.js';
import { parseXml } from './xml.js';

/** Reads ALTO or PAGE. Other XML, such as METS, gives nothing. */
export async function readLayout(path: string): Promise<Layout | undefined> {
  const root = parseXml(await readText(path));
  if (root.localName === 'alto') return readAlto(root);
  if (root.localName === 'PcGts') return readPageXml(root);
  return undefined;
}

/** Looks beside the XML and one folder up, by the name that it gives and then by its own stem. */
export function findPageImage(xmlPath: string, layout: Layout): string {
  const { imageName } = layout;
  const sameStem = ['jpg', 'png', 'tif', 'jpeg', 'tiff', 'JPG', 'TIF'].map((ending) => `${stemOf(xmlPath)}.${ending}`);
  const names = imageName ? [imageName, win32.basename(imageName), ...sameStem] : sameStem;
  const folders = [dirname(xmlPath), join(dirname(xmlPath), '..')];
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new TarmimError(`its image "${imageName}" is in neither ${folders[0]} nor ${folders[1]}`);
  return found;
}

function hasArea(polygon: Point[]): boolean {
  const { width, height } = boundsOf(polygon);
  return polygon.length >= 3 && width > 0 && height > 0;
}

/** Each line's polygon in the image's pixels: its own, or else a band along its baseline, or else nothing. */
export function linePolygons(layout: Layout, image: { width: number; height: number }): (Point[] | undefined)[] {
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
