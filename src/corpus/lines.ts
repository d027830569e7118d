import { inOrder } from '../base/concurrency.ts';
import { stemOf } from '../base/files.ts';
import { linePolygons } from '../formats/layout.ts';
import { readRgb } from '../formats/picture.ts';
import { looksLikeLine } from '../image/line-height.ts';
import { boundsOf, cornersOf, isBox, type Point, paintOutside, polygonMask } from '../image/polygon.ts';
import { clipBox, crop, growBox, type Raster } from '../image/raster.ts';
import { toStrip } from '../image/resize.ts';
import type { Scan } from './dataset.ts';

export interface ScanLine {
  /** The image's stem, or `{manuscript}__{page}_line{NNN}` for a line of a page. */
  stem: string;
  /** As transcribed; empty where there is no transcription. */
  text: string;
  /** Absent where the line is the whole image. */
  polygon?: Point[];
}

export interface LoadedScan {
  scan: Scan;
  image: Raster;
  /** None for a page with no layout. */
  lines: ScanLine[];
}

export async function loadScan(scan: Scan): Promise<LoadedScan> {
  const { layout, path } = scan;
  const image = await readRgb(path, { fit: layout });
  if (!layout) {
    const isLine = scan.text !== undefined || (!scan.mask && looksLikeLine(image));
    return { scan, image, lines: isLine ? [{ stem: stemOf(path), text: scan.text ?? '' }] : [] };
  }
  const lines = linePolygons(layout, image).flatMap((polygon, i) => {
    const stem = `${scan.manuscript}__${stemOf(path)}_line${String(i).padStart(3, '0')}`;
    return polygon ? [{ stem, text: layout.lines[i].text, polygon }] : [];
  });
  return { scan, image, lines };
}

export function loadScans(scans: readonly Scan[]): AsyncGenerator<LoadedScan> {
  return inOrder(scans, 4, loadScan);
}

/** The published crop: a box plus 2 px, or a polygon's box plus 4 px with white outside the polygon. */
export function cutLine(page: Raster, polygon?: readonly Point[]): Raster {
  if (!polygon) return page;
  const boxed = isBox(polygon);
  const box = clipBox(growBox(boundsOf(polygon), boxed ? 2 : 4), page);
  const line = crop(page, box);
  if (!boxed) paintOutside(line, polygonMask(polygon, box), 255);
  return line;
}

/** A line at the working height. */
export interface Strip {
  stem: string;
  text: string;
  manuscript: string;
  damaged: boolean;
  image: Raster;
}

/** Bands across the middle of a page that has no layout, each about a line high. */
function bandsOf({ scan, image: { width, height } }: LoadedScan): ScanLine[] {
  return [0.3, 0.5, 0.7].map((place, i) => ({
    stem: `${scan.manuscript}__${stemOf(scan.path)}_band${i}`,
    text: '',
    polygon: cornersOf({ left: width / 4, top: place * height, width: width / 2, height: height / 24 }),
  }));
}

/** With `bands`, a page with no layout gives bands in place of lines. */
export async function loadStrips(scans: readonly Scan[], bands = false): Promise<Strip[]> {
  const strips: Strip[] = [];
  for await (const loaded of loadScans(scans)) {
    const { scan, image } = loaded;
    const lines = bands && loaded.lines.length === 0 ? bandsOf(loaded) : loaded.lines;
    const { manuscript, damaged } = scan;
    for (const { stem, text, polygon } of lines) {
      strips.push({ stem, text, manuscript, damaged, image: await toStrip(cutLine(image, polygon)) });
    }
  }
  return strips;
}
