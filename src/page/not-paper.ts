import { quantile } from '../base/numbers.ts';
import { boxBlur } from '../image/blur.ts';
import { close, dilate, erode } from '../image/morphology.ts';
import { type Colour, luma } from '../image/raster.ts';
import { CELLS_PER_LINE, type Cells, largeGroups, mask } from './cells.ts';
import { pigmentOf } from './pigment.ts';

/** No stain leaves less of the paper's light than this. */
export const DARKEST_LEAF = 0.3;
/** What is darker than this, and runs off the image, is backing or binding whatever its edge. */
const DARKEST_AT_RIM = 0.42;
/** A patch that covers more cells than this is not a blot or a worm hole. */
const LARGEST_BLEMISH = 0.7 * CELLS_PER_LINE ** 2;
/** Writing takes less than this share of the light of the place that it stands in; ornament and seals take more. */
const HEAVIEST_WRITING = 0.33;
/** A sharp edge changes the light by this share within five cells. */
const SHARP = 0.24;

/** Tests a group of `set` for an outline. A stain fades into its paper; backing and paint end at an edge. */
function outlined(set: Float32Array, { width, ground, level }: Cells, paper: Colour): (group: number[]) => boolean {
  // Gold differs from paper in blue alone, and brown paper from dark backing in all but blue.
  const [inBlue, inGrey] = [[ground[2], paper[2]] as const, [level, luma(...paper)] as const].map(([plane, full]) => {
    const least = erode(plane, width, 2);
    return dilate(plane, width, 2).map((most, i) => (most - least[i]) / full);
  });
  const core = erode(close(set, width, 2), width, 1);
  return (group) => {
    const rim = group.filter((i) => !core[i]);
    return rim.filter((i) => Math.max(inBlue[i], inGrey[i]) > SHARP).length >= 0.45 * rim.length;
  };
}

/** 1 on paintings, gold and colour charts. */
export function findPaint(cells: Cells, paper: Colour): Float32Array {
  const { width, ground } = cells;
  const margins = ground[0].map((red, i) =>
    pigmentOf(red / paper[0], ground[1][i] / paper[1], ground[2][i] / paper[2]),
  );
  const tinted = mask(margins.length, (i) => margins[i] > 0);
  const hasOutline = outlined(tinted, cells, paper);
  const isPaint = (group: number[]): boolean =>
    group.filter((i) => margins[i] > 0.1).length > 0.25 * group.length || hasOutline(group);
  // Between the colours of a painting lie tones that paper might have too.
  const paint = close(largeGroups(tinted, width, 8, isPaint), width, 5);
  const paperLevel = luma(...paper);
  const dim = mask(paint.length, (i) => paint[i] || cells.level[i] * (1 - cells.ink[i]) < 0.62 * paperLevel);
  const isPainting = (group: number[]): boolean => group.filter((i) => paint[i]).length > 0.15 * group.length;
  // Opened, so that a line of writing that touches a painting is not drawn into it.
  const painting = largeGroups(dilate(erode(close(dim, width, 1), width, 3), width, 3), width, 0, isPainting);
  const enclosed = close(paint, width, CELLS_PER_LINE);
  return dilate(
    close(
      // Dull gold inside a headpiece is on the band of stains.
      paint.map((own, i) => Math.max(own, painting[i], enclosed[i] * Number(cells.level[i] < 0.82 * paperLevel))),
      width,
      4,
    ),
    width,
    3,
  );
}

/** 1 on backing, missing corners, seals and ornament. Unlike a stain, these carry no writing and end at an edge. */
export function findForeign(cells: Cells, paper: Colour, strokes: Float32Array, listed: Float32Array): Float32Array {
  const { width, level, ink } = cells;
  const paperLevel = luma(...paper);
  const [nearStrokes, weight] = [boxBlur(strokes.slice(), width, 2), boxBlur(ink.slice(), width, 3)];
  const other = mask(level.length, (i) => {
    const tone = level[i] / paperLevel;
    const bare = (tone < 0.68 || tone > 1.16) && nearStrokes[i] < 0.12;
    const crowded = tone < 0.8 && nearStrokes[i] > 0.95;
    return (
      tone < DARKEST_LEAF ||
      (tone < DARKEST_AT_RIM && nearStrokes[i] < 0.5) ||
      bare ||
      crowded ||
      weight[i] > HEAVIEST_WRITING
    );
  });
  const hasOutline = outlined(other, cells, paper);
  const hasLayout = listed.includes(1);
  const isForeign = (group: number[]): boolean => {
    const atRim = group.filter((i) => i < width || i >= level.length - width || (i + 1) % width <= 1).length;
    // What a layout puts inside its lines is far more likely a blot than a seal.
    const inLines = group.filter((i) => listed[i]).length > 0.8 * group.length;
    if (group.length <= LARGEST_BLEMISH * (inLines ? 4 : hasLayout ? 0.5 : 1) && atRim < CELLS_PER_LINE) return false;
    const usual = quantile(
      group.map((i) => level[i] / paperLevel),
      0.5,
    );
    return usual < (atRim ? DARKEST_AT_RIM : DARKEST_LEAF) || hasOutline(group);
  };
  return dilate(close(largeGroups(close(other, width, 1), width, 0, isForeign), width, 3), width, 1);
}

/** 1 on medallions, seals and diagrams. Writing leaves bare paper between its lines; these leave none. */
export function findOrnament({ width }: Cells, firmMarks: Float32Array): Float32Array {
  const reach = CELLS_PER_LINE / 2;
  const full = boxBlur(firmMarks.slice(), width, reach).map((share) => Number(share > 0.95));
  return dilate(largeGroups(full, width, CELLS_PER_LINE), width, reach + 3);
}
