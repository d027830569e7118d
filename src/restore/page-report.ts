import type { PageLine } from '../formats/layout.ts';
import { boundsOf, type Point, polygonMask, scalePoints } from '../image/polygon.ts';
import { type Box, clipBox, luma, type Raster, type Size, wholeOf } from '../image/raster.ts';
import { READING_PAPER } from '../nets/reading.ts';
import type { Proposal } from './propose.ts';

/** Each is a percentage of the darkness that the scan has in that line, or in all the page's lines: ink and stains. */
export interface InkChange {
  inkAdded: number;
  inkRemoved: number;
  /** The part of the result's ink that stands where the writing is lost. */
  conjecture: number;
}

export interface LineReport extends Partial<InkChange> {
  id: string;
  text?: string;
  /** In the result's pixels. Absent, like the figures, where the line has no place on the page. */
  box?: Box;
  /** What its geometry lacks, if anything. */
  faults?: string[];
}

export interface PageReport extends Size, InkChange {
  kind: Proposal['kind'];
  /** In pixels. */
  lineHeight: number;
  /** How many lines have `faults`. */
  faultyLines: number;
  lines: LineReport[];
}

type Sums = Record<'total' | 'added' | 'removed' | 'guessed', number>;

/** Darkness below this share of the paper's light is grain. */
const GRAIN = 0.04;

function darknessTable(paper: number): Float32Array {
  const table = new Float32Array(256);
  for (let level = 0; level < 256; level++) table[level] = Math.max(0, 1 - GRAIN - level / Math.max(1, paper));
  return table;
}

/** The change within a polygon at the working scale, or within the whole image. */
function measure({ before, lost, paper, reading }: Proposal, after: Raster, polygon?: Point[]): Sums {
  const [was, is] = [darknessTable(paper), darknessTable(reading ? luma(...READING_PAPER) : paper)];
  const box = polygon ? clipBox(boundsOf(polygon), before) : wholeOf(before);
  const inside = polygon && polygonMask(polygon, box).data;
  const sums = new Float64Array(4);
  for (let y = 0; y < box.height; y++) {
    const start = (box.top + y) * before.width + box.left;
    addRow(sums, before.data, after.data, lost.data, was, is, start, box.width, inside?.subarray(y * box.width));
  }
  const [total, added, removed, guessed] = sums;
  return { total, added, removed, guessed };
}

/** Adds `length` pixels from `start` to the four sums. `was` and `is` give the darkness of each level, before and after. */
function addRow(
  sums: Float64Array,
  from: Uint8Array,
  to: Uint8Array,
  lost: Uint8Array,
  was: Float32Array,
  is: Float32Array,
  start: number,
  length: number,
  inside?: Uint8Array,
): void {
  for (let x = 0, i = start; x < length; x++, i++) {
    if (inside && !inside[x]) continue;
    // Green stands for the grey level: every ink takes it.
    const dark = was[from[3 * i + 1]];
    sums[0] += dark;
    if (from[3 * i + 1] === to[3 * i + 1]) continue;
    const now = is[to[3 * i + 1]];
    if (now > dark) sums[1] += now - dark;
    else sums[2] += dark - now;
    if (lost[i]) sums[3] += now;
  }
}

function asShares({ total, added, removed, guessed }: Sums): InkChange {
  const share = (amount: number): number => Math.round((10_000 * amount) / Math.max(1, total)) / 100;
  return { inkAdded: share(added), inkRemoved: share(removed), conjecture: share(guessed) };
}

/** The layout's lines, or else those that were found. */
export function linesOf(proposal: Proposal, listed: PageLine[]): PageLine[] {
  return listed.length ? listed : proposal.lines.map((polygon, i) => ({ id: `line_${i + 1}`, polygon }));
}

/** `after` is the result at the working scale. */
export function reportPage({ width, height }: Size, proposal: Proposal, after: Raster, lines: PageLine[]): PageReport {
  const { kind, lineHeight, before } = proposal;
  const whole = measure(proposal, after);
  let inLines = 0;
  const reports = lines.map(({ polygon, ...line }): LineReport => {
    if (!polygon) return line;
    const sums =
      kind === 'line' && lines.length === 1
        ? whole
        : measure(proposal, after, scalePoints(polygon, before.width / width));
    inLines += sums.total;
    return { ...line, box: clipBox(boundsOf(polygon), { width, height }), ...asShares(sums) };
  });
  // Dark backing would otherwise outweigh the writing.
  const change = asShares({ ...whole, total: Math.min(whole.total, inLines || whole.total) });
  const faultyLines = lines.filter(({ faults }) => faults).length;
  return { kind, width, height, lineHeight: Math.round(lineHeight), ...change, faultyLines, lines: reports };
}
