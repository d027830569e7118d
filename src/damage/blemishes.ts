import { clamp, mean, quantile } from '../base/numbers.ts';
import { boxBlur, weightedBlur } from '../image/blur.ts';
import { componentsOf, meanOver } from '../image/components.ts';
import { close, dilate, erode } from '../image/morphology.ts';
import { channelOf, LINE_HEIGHT, luma, type Raster, toGrey } from '../image/raster.ts';
import { resize } from '../image/resize.ts';
import { CELL } from '../page/cells.ts';
import type { WrittenArea } from '../page/written-area.ts';

/** What can be told apart in a scan. Each is darker than its paper, but for holes, and fading, which is paler ink. */
export const BLEMISH_KINDS = ['stain', 'spot', 'blot', 'hole', 'fading', 'show-through'] as const;
export type BlemishKind = (typeof BLEMISH_KINDS)[number];

/** Lengths are in 64ths of a line's height. */
export interface Blemish {
  kind: BlemishKind;
  /** The radius of its shorter axis, and its length over its width. */
  size: number;
  shape: number;
  /** The share of the paper's light that it takes or adds; for fading and show-through, a share of the ink's contrast. */
  contrast: number;
  /** From grey (0) to rust (1). */
  colour: number;
  /** The width of its edge. */
  edge: number;
  area: number;
  x: number;
  y: number;
}

export interface PageBlemishes {
  /** The written area, in squares of a line's height. */
  squares: number;
  blemishes: Blemish[];
}

/** Blemishes are looked for at half the working scale, where a closing of this radius takes the strokes away. */
const [STEP, STROKE] = [2, 2];
const MIN_AREA = 12;
/** The least change of the light that counts as a stain, and as a hole. */
const [STAINED, HOLED] = [0.12, 0.14];

/** From the second moments: an ellipse's radius along an axis is twice the deviation along it. */
function geometryOf(group: number[], width: number): Pick<Blemish, 'size' | 'shape' | 'area' | 'x' | 'y'> {
  const [xs, ys] = [group.map((i) => i % width), group.map((i) => Math.floor(i / width))];
  const [x, y] = [mean(xs), mean(ys)];
  const [xx, yy] = [mean(xs.map((u) => (u - x) ** 2)), mean(ys.map((v) => (v - y) ** 2))];
  const spread = Math.hypot((xx - yy) / 2, mean(xs.map((u, n) => (u - x) * (ys[n] - y))));
  const [long, short] = [spread, -spread].map((part) => 2 * Math.sqrt((xx + yy) / 2 + part + 1 / 12));
  return { size: STEP * short, shape: long / short, area: STEP ** 2 * group.length, x: STEP * x, y: STEP * y };
}

/** Finds and measures what mars the written area of a page at the working scale. */
export async function findBlemishes(
  page: Raster,
  { cells, paper, contrast, written }: WrittenArea,
): Promise<PageBlemishes> {
  const half = await resize(page, page.width / STEP, page.height / STEP);
  const { width } = half;
  const grey = new Float32Array(toGrey(half).data);
  const cellOf = (i: number): number =>
    Math.floor((STEP * Math.floor(i / width)) / CELL) * cells.width + Math.floor((STEP * (i % width)) / CELL);
  const inside = grey.map((_, i) => Number(written[cellOf(i)] > 0.9));
  const ground = [0, 1, 2].map((c) => close(new Float32Array(channelOf(half, c).data), width, STROKE));
  const level = grey.map((_, i) => Math.max(1, luma(ground[0][i], ground[1][i], ground[2][i])));
  const usual = quantile([...level.filter((_, i) => inside[i] && i % 7 === 0), luma(...paper)], 0.6);
  const taken = level.map((own) => 1 - own / usual);
  const ink = grey.map((own, i) => Math.max(0, 1 - own / level[i]) / contrast);
  const [most, least] = [dilate(taken, width, 1), erode(taken, width, 1)];

  const blemishes: Blemish[] = [];
  function collect(
    strengths: Float32Array,
    from: number,
    kindOf: (size: number, contrast: number) => BlemishKind,
  ): void {
    const set = new Uint8Array(strengths.map((own, i) => Number(inside[i] && own > from)));
    for (const group of componentsOf(set, width).filter(({ length }) => length >= MIN_AREA)) {
      const geometry = geometryOf(group, width);
      const own = quantile(
        group.map((i) => strengths[i]),
        0.75,
      );
      const rim = group.filter((i) => !(set[i - 1] && set[i + 1] && set[i - width] && set[i + width]));
      const slope = mean(rim.map((i) => most[i] - least[i])) / (2 * STEP);
      const [red, , blue] = ground.map((plane, c) => meanOver(group, plane) / paper[c]);
      const shade = { colour: clamp((red - blue) / own), edge: clamp(own / Math.max(1e-3, slope), 1, LINE_HEIGHT) };
      blemishes.push({ kind: kindOf(geometry.size, own), contrast: own, ...geometry, ...shade });
    }
  }
  collect(taken, STAINED, (size, own) => (own > 0.8 * contrast ? 'blot' : size < 10 ? 'spot' : 'stain'));
  collect(
    taken.map((own) => -own),
    HOLED,
    () => 'hole',
  );

  // Fading is a stretch of writing whose strokes are all pale; show-through is a stretch of faint marks between strokes.
  const peaks = dilate(ink, width, 1);
  const strength = weightedBlur(
    peaks,
    ink.map((own) => Number(own > 0.25) * own),
    width,
    8,
    1,
  );
  const crowding = boxBlur(
    ink.map((own) => Number(own > 0.25)),
    width,
    8,
  );
  const full = quantile([...strength.filter((_, i) => inside[i] && crowding[i] > 0.1 && i % 7 === 0), 1], 0.75);
  collect(
    strength.map((own, i) => (crowding[i] > 0.1 ? 1 - own / full : 0)),
    0.35,
    () => 'fading',
  );
  const between = dilate(ink, width, 2).map((own) => Number(own < 0.55));
  collect(
    weightedBlur(peaks, between, width, 12, 0).map((own) => 2 * own),
    0.3,
    () => 'show-through',
  );

  return { squares: (STEP ** 2 * inside.reduce((total, own) => total + own, 0)) / LINE_HEIGHT ** 2, blemishes };
}
