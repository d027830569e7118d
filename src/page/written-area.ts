import { clamp, quantile, smoothstep } from '../base/numbers.ts';
import { boxBlur, softBlur, weightedBlur } from '../image/blur.ts';
import { close, dilate, erode } from '../image/morphology.ts';
import { type Point, polygonMask, scalePoints } from '../image/polygon.ts';
import { type Colour, luma, type Raster, wholeOf } from '../image/raster.ts';
import { CELL, CELLS_PER_LINE, type Cells, cellsOf, largeGroups, mask } from './cells.ts';
import { DARKEST_LEAF, findForeign, findOrnament, findPaint } from './not-paper.ts';
import { pigmentOf } from './pigment.ts';
import { findRules } from './rules.ts';

/** Where a page at the working scale is written on. Each array has a value for each cell. */
export interface WrittenArea {
  cells: Cells;
  paper: Colour;
  /** The share of the light that its ink takes. */
  contrast: number;
  /** The same of its darkest writing, which differs where show-through covers more of the page than the writing does. */
  darkest: number;
  /** 1 on the strokes of writing. */
  strokes: Float32Array;
  /** 1 on paintings, gold and colour charts, and for three cells around them. */
  paint: Float32Array;
  /** 1 where the cell is the leaf itself, and not backing, a painting, gold or a seal. */
  leaf: Float32Array;
  /** From 1 among the writing to 0 away from it, and 0 off the leaf and on frames and ornament. */
  written: Float32Array;
}

/** A stroke takes at least this share of the light, and this many levels; less is grain. */
const [MIN_CONTRAST, MIN_LEVELS] = [0.13, 14];
/** The share of the cells around that hold a firm stroke, where there is writing. */
const WRITING_DENSITY = 0.11;

/** The commonest ground among the strokes. */
function paperAmong({ ground, level }: Cells, weights: Float32Array): Colour {
  const [red, green, blue] = ground;
  const binOf = (i: number): number => ((red[i] >> 4) << 8) | ((green[i] >> 4) << 4) | (blue[i] >> 4);
  const bins = new Float32Array(4096);
  for (let i = 0; i < weights.length; i++) if (weights[i]) bins[binOf(i)] += weights[i] * level[i];
  const top = bins.indexOf(Math.max(...bins));
  let paper = [top >> 8, (top >> 4) & 15, top & 15].map((bin) => 16 * bin + 8);
  for (let round = 0; round < 3; round++) {
    const totals = [0, 0, 0];
    let count = 0;
    for (let i = 0; i < weights.length; i++) {
      const distance = Math.max(
        Math.abs(red[i] - paper[0]),
        Math.abs(green[i] - paper[1]),
        Math.abs(blue[i] - paper[2]),
      );
      if (!weights[i] || distance > 24) continue;
      for (let c = 0; c < 3; c++) totals[c] += ground[c][i];
      count++;
    }
    if (count) paper = totals.map((total) => total / count);
  }
  return [Math.max(40, paper[0]), Math.max(40, paper[1]), Math.max(40, paper[2])];
}

/** `lines` are the polygons of a layout, if there is one. Gives nothing where the page holds no writing. */
export function findWrittenArea(page: Raster, lines: readonly (readonly Point[])[] = []): WrittenArea | undefined {
  const cells = cellsOf(page);
  const { width, level, contrast } = cells;
  const count = level.length;
  const densityOf = (set: Float32Array): Float32Array => softBlur(set.slice(), width, CELLS_PER_LINE / 2);

  const rules = dilate(findRules(page, cells), width, 1);
  const marked = (i: number): boolean => !rules[i] && contrast[i] > MIN_CONTRAST && contrast[i] * level[i] > MIN_LEVELS;
  const usual = quantile([...contrast.filter((_, i) => i % 3 === 0 && marked(i)), MIN_CONTRAST], 0.88);
  const marks = mask(count, (i) => marked(i) && contrast[i] > 0.36 * usual);
  // Faint marks alone make no writing: they may be sprinkled gold, a painted margin or show-through.
  const isFirm = (i: number): boolean => contrast[i] > 0.55 * usual;
  const listed = new Float32Array(count);
  for (const line of lines) {
    const inside = polygonMask(scalePoints(line, 1 / CELL), wholeOf(cells)).data;
    for (let i = 0; i < count; i++) if (inside[i]) listed[i] = 1;
  }
  const crowding = densityOf(mask(count, (i) => marks[i] && isFirm(i)));
  const likely = lines.length ? listed : mask(count, (i) => marks[i] && crowding[i] > WRITING_DENSITY);
  if (!likely.includes(1)) return undefined;
  const paper = paperAmong(cells, likely);
  const paperLevel = luma(...paper);

  // The grain of a dark binding takes a large share of little light.
  const isDeep = (i: number): boolean =>
    level[i] > DARKEST_LEAF * paperLevel && contrast[i] * level[i] > 0.24 * usual * paperLevel;
  const paint = findPaint(cells, paper);
  const strokes = mask(count, (i) => marks[i] && !paint[i] && isDeep(i));
  const density = densityOf(mask(count, (i) => strokes[i] && isFirm(i)));
  const writing = mask(count, (i) => listed[i] || (strokes[i] && density[i] > WRITING_DENSITY));
  const foreign = findForeign(cells, paper, strokes, listed);
  // A blank island among paint or backing, such as a gold cartouche or a chart's white square, belongs to them.
  const isLeaf = (group: number[]): boolean =>
    group.length > Math.min(count / 4, 12 * CELLS_PER_LINE ** 2) ||
    group.filter((i) => strokes[i]).length > 0.15 * group.length;
  const leaf = largeGroups(
    mask(count, (i) => !(paint[i] || foreign[i])),
    width,
    0,
    isLeaf,
  );
  const nearForeign = dilate(foreign, width, 2);

  const block = largeGroups(
    close(
      writing.map((set, i) => set * leaf[i] * (1 - nearForeign[i])),
      width,
      CELLS_PER_LINE,
    ),
    width,
    CELLS_PER_LINE ** 2 / 2,
  );
  const written = boxBlur(dilate(block, width, CELLS_PER_LINE), width, CELLS_PER_LINE / 2);
  const ornament = findOrnament(
    cells,
    mask(count, (i) => contrast[i] > 0.42 * usual),
  );
  const free = leaf.map((own, i) => own * (1 - rules[i]) * (1 - nearForeign[i]) * (1 - ornament[i] * (1 - listed[i])));
  // A gap in ornament that could not hold a word is plain gold, not paper.
  const inland = boxBlur(largeGroups(erode(free, width, 1), width, CELLS_PER_LINE ** 2), width, 1);
  for (let i = 0; i < count; i++) {
    written[i] = smoothstep(0.01, 0.99, written[i]) * smoothstep(0.01, 0.6, inland[i]);
    strokes[i] *= block[i] * leaf[i] * (1 - nearForeign[i]);
  }
  const darkest = quantile([...contrast.filter((_, i) => strokes[i]), usual], 0.97);
  return block.includes(1) ? { cells, paper, contrast: usual, darkest, strokes, paint, leaf, written } : undefined;
}

/**
 * The paper's colour at each cell, a plane for each channel. It follows the lamp and the leaf's curve over `reach` lines'
 * heights, but no further from the page's own paper than the share `limit`: what is beyond that is a stain.
 */
export function paperField({ cells, paper, leaf, written }: WrittenArea, reach: number, limit: number): Float32Array[] {
  const weights = leaf.map((own, i) => own * (0.05 + written[i]));
  return cells.ground.map((plane, c) =>
    boxBlur(weightedBlur(plane, weights, cells.width, reach * CELLS_PER_LINE, paper[c]), cells.width, 3).map((own) =>
      Math.max(40, clamp(own, paper[c] * (1 - limit), paper[c] / (1 - limit))),
    ),
  );
}

/** The leaf, with the plain paper that the survey leaves as a margin around what is not leaf. */
export function toTheEdge({
  cells: { width, ground, level, contrast: own },
  paper,
  contrast,
  leaf,
}: WrittenArea): Float32Array {
  const isPlain = (i: number): boolean =>
    Math.abs(Math.log(level[i] / luma(...paper))) < 0.25 &&
    own[i] < 0.3 * Math.max(contrast, 0.6) &&
    pigmentOf(ground[0][i] / paper[0], ground[1][i] / paper[1], ground[2][i] / paper[2]) < 0;
  const plain = erode(
    mask(leaf.length, (i) => leaf[i] || isPlain(i)),
    width,
    2,
  );
  return dilate(leaf, width, CELLS_PER_LINE).map((near, i) => Math.max(leaf[i], near * plain[i]));
}
