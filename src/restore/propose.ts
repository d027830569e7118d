import { clamp } from '../base/numbers.ts';
import { tonesOf } from '../image/levels.ts';
import { paddingOf, withPaperOutside } from '../image/padding.ts';
import { toPublishedHeight } from '../image/pillow-resize.ts';
import { evenField } from '../image/planes.ts';
import { cornersOf, type Point, scalePoints } from '../image/polygon.ts';
import { blankRaster, LINE_HEIGHT, luma, type Raster, wholeOf } from '../image/raster.ts';
import { resize } from '../image/resize.ts';
import { READING_PAPER, readingStretch } from '../nets/reading.ts';
import { CELL } from '../page/cells.ts';
import { findLines } from '../page/find-lines.ts';
import { nearGold } from '../page/gold.ts';
import { isLine, pageLineHeight } from '../page/scale.ts';
import { findWrittenArea, paperField, toTheEdge } from '../page/written-area.ts';
import { confine, shareOf } from './confine.ts';
import { evenMargins } from './even-margins.ts';
import { keepEndsBare } from './keep-ends-bare.ts';
import { keepFirmStrokes } from './keep-firm-strokes.ts';
import { keepGrainFaint } from './keep-grain-faint.ts';
import { keepLineMarks } from './keep-line-marks.ts';
import type { Prediction, Predictor } from './predictor.ts';
import { findSolidForms } from './solid-forms.ts';

export const KINDS = ['lines', 'pages'] as const;

export interface ScaleOptions {
  /** Whether the images are single lines or pages; told from each image by default. */
  as?: (typeof KINDS)[number];
  /** The height of a line in the scan's pixels; taken from the layout, or else estimated, by default. */
  lineHeight?: number;
}

/** What was found out about a scan. It is small, and is stored with the prediction. */
export interface Findings {
  /** `blank` is an image in which no writing was found; it is left as it is. */
  kind: 'line' | 'page' | 'blank';
  /** In the scan's pixels. */
  lineHeight: number;
  /** The lines that were found, in the scan's pixels, where no layout gave them. */
  lines: Point[][];
  /** The paper's grey level in the scan. */
  paper: number;
  reading: boolean;
  /** The published generator scales a line in its own way, and changes its padding too. */
  published: boolean;
}

/** All that the network has to say of a scan, at the working scale. Every variant of the result is made from it. */
export interface Proposal extends Findings, Prediction {
  before: Raster;
}

/** Writing under 16 px high cannot be read; enlarging a sliver further would only cost time. */
const MAX_ENLARGEMENT = 4;
/** A page is not enlarged past this many pixels. */
const MAX_ENLARGED = 40e6;

const USUAL_CONTRAST = 0.55;

/** The scan at the working scale. */
export function toWorkingScale(scan: Raster, { kind, lineHeight, published }: Findings): Promise<Raster> | Raster {
  const { width, height } = scan;
  const scale = Math.min(
    LINE_HEIGHT / lineHeight,
    clamp(Math.sqrt(MAX_ENLARGED / (width * height)), 1, MAX_ENLARGEMENT),
  );
  if (published && kind === 'line' && lineHeight === height && scale < MAX_ENLARGEMENT) return toPublishedHeight(scan);
  return resize(scan, width * scale, height * scale);
}

function blank({ reading, published }: Predictor): Proposal {
  const nothing = { before: blankRaster(1, 1, 3), restored: blankRaster(1, 1, 3), lost: blankRaster(1, 1, 1) };
  return { kind: 'blank', lineHeight: 0, lines: [], paper: 255, reading, published, ...nothing };
}

async function proposeLine(predictor: Predictor, scan: Raster, lineHeight = scan.height): Promise<Proposal> {
  const { reading, published } = predictor;
  const findings: Findings = {
    kind: 'line',
    lineHeight,
    lines: [cornersOf(wholeOf(scan))],
    paper: 0,
    reading,
    published,
  };
  const before = await toWorkingScale(scan, findings);
  const tones = tonesOf(before);
  const paper = evenField(tones.paper, reading ? readingStretch(tones.contrast) : 1);
  const shown = reading ? withPaperOutside(before, tones.paper) : before;
  const prediction = await predictor.predict(shown, { paper, padding: paddingOf(shown) });
  if (!published) keepLineMarks(shown, prediction, tones, reading);
  if (!published && !reading) keepEndsBare(before, prediction.restored, tones);
  return { ...findings, paper: tones.level, before, ...prediction };
}

async function proposePage(predictor: Predictor, scan: Raster, lines: Point[][], given?: number): Promise<Proposal> {
  const lineHeight = given ?? pageLineHeight(scan, lines);
  if (!lineHeight) return blank(predictor);
  const { reading, published } = predictor;
  const findings: Findings = { kind: 'page', lineHeight, lines: [], paper: 0, reading, published };
  const before = await toWorkingScale(scan, findings);
  const scale = before.width / scan.width;
  const area = findWrittenArea(
    before,
    lines.map((line) => scalePoints(line, scale)),
  );
  if (!area) return blank(predictor);

  // The reading look evens out all light; the faithful one keeps the leaf's own shading.
  const planes = reading ? paperField(area, 0.75, 0.7) : paperField(area, 3, 0.07);
  // A page whose ink is pale throughout would otherwise be taken for show-through, and paled further.
  const stretch = reading ? readingStretch(area.darkest) : clamp(USUAL_CONTRAST / area.contrast, 1, 2.2);
  const paper = { cell: CELL, width: area.cells.width, planes, stretch };
  const region = reading ? toTheEdge(area) : area.written;
  const prediction = await predictor.predict(before, { paper, wanted: await shareOf(region, area.cells, before) });
  const paperAfter = reading ? READING_PAPER : area.paper;
  const { kept, blots } = findSolidForms(before, prediction, area, paperAfter[1]);
  // Outside the region, what the network said depends on how the tiles fell.
  const passed = blots.map((blot, i) => Math.max(blot, Number(region[i] < 0.01)));
  keepFirmStrokes(before, prediction, area, passed, paperAfter, reading);
  if (!reading) keepGrainFaint(before, prediction, area);
  const allowed = region.map((share, i) => share * (1 - kept[i]));
  const shares = await shareOf(allowed, area.cells, before);
  if (reading) confine(evenMargins(before, area, planes, region, allowed), prediction, shares);
  else
    confine(before, prediction, shares, { ...area, gold: await shareOf(nearGold(before, area), area.cells, before) });
  const found = lines.length ? [] : findLines(area).map((line) => scalePoints(line, 1 / scale));
  return { ...findings, lines: found, paper: luma(...area.paper), before, ...prediction };
}

/** Runs the network on an RGB scan. `lines` are its layout's polygons, if it has any. */
export function propose(
  predictor: Predictor,
  scan: Raster,
  lines: Point[][],
  options: ScaleOptions,
): Promise<Proposal> {
  const { as, lineHeight } = options;
  const oneLine = as
    ? as === 'lines'
    : lines.length === 0 && (lineHeight ? scan.height < 2 * lineHeight : isLine(scan));
  return oneLine ? proposeLine(predictor, scan, lineHeight) : proposePage(predictor, scan, lines, lineHeight);
}
