import { mean } from '../base/numbers.ts';
import { boxBlur } from '../image/blur.ts';
import { componentsOf, meanOver } from '../image/components.ts';
import { levelsOf } from '../image/levels.ts';
import { crop, type Raster, toGrey } from '../image/raster.ts';
import { MAX_DOT_AREA, type Probe } from './probes.ts';

export type Method = (line: Raster) => Promise<Raster>;

export interface DotHarm {
  /** Dots that can be seen in the input. */
  visible: number;
  /** Of those, the ones that cannot be seen in the result. */
  lost: number;
  /** Dot-sized marks in the result where the truth has no ink and the input had no such mark. */
  added: number;
}

export interface InkHarm {
  dots: { clean: DotHarm; damaged: DotHarm };
  /** The percentage of blank paper's pixels that were darkened visibly. */
  blankInk: number;
  /** Ink drawn in the place of a wholly erased word, as a percentage of the ink that the word had. */
  erasedInk: number;
}

/** Grey levels by which a pixel must darken, below the paper, to be seen as new ink. */
const VISIBLE_INK = 30;
export const MIN_DOT_AREA = 5;

/** Pixels that are darker than both the input and its paper by enough to be taken for ink. */
export function inkDrawn(input: Raster, result: Raster): number {
  const [before, after] = [toGrey(input), toGrey(result).data];
  const { paper } = levelsOf(before);
  // A reading copy has a paper of its own, so each is measured against its own.
  const lighter = Math.max(0, levelsOf(result).paper - paper);
  return after.filter((level, i) => level < Math.min(before.data[i], paper) + lighter - VISIBLE_INK).length;
}

/** Adds one line's dots to `harm`. Ink is whatever is darker than halfway from the clean line's paper to its ink. */
function countDots({ writing, dots, clean }: Probe, input: Raster, result: Raster, harm: DotHarm): void {
  const { paper, ink } = levelsOf(clean);
  const threshold = (paper + ink) / 2;
  const [before, after] = [toGrey(input).data, toGrey(result).data];
  const near = (isInk: (i: number) => boolean, radius: number): Float32Array =>
    boxBlur(
      Float32Array.from(before, (_, i) => Number(isInk(i))),
      clean.width,
      radius,
    );
  const written = near((i) => writing.data[i] < 200, 1);
  // A dot under a blot is dark, but cannot be seen.
  const covered = near((i) => before[i] < threshold && written[i] < 0.01, 4);
  for (const dot of dots) {
    const shows = (levels: Uint8Array): boolean => meanOver(dot, levels) < threshold;
    if (!shows(before) || meanOver(dot, covered) > 0.1) continue;
    harm.visible++;
    if (!shows(after)) harm.lost++;
  }
  const marks = componentsOf(
    after.map((level) => Number(level < threshold)),
    clean.width,
  );
  const isNew = (mark: number[]): boolean => mark.every((i) => written[i] < 0.01);
  const old = componentsOf(
    before.map((level) => Number(level < threshold)),
    clean.width,
  );
  const oldSpecks = new Set(old.filter((mark) => mark.length <= 2 * MAX_DOT_AREA).flat());
  harm.added += marks.filter(
    (mark) =>
      mark.length >= MIN_DOT_AREA &&
      mark.length <= 2 * MAX_DOT_AREA &&
      isNew(mark) &&
      !mark.some((i) => oldSpecks.has(i)),
  ).length;
}

export async function measureInkHarm(method: Method, probes: Probe[], blanks: Raster[]): Promise<InkHarm> {
  const dots = { clean: { visible: 0, lost: 0, added: 0 }, damaged: { visible: 0, lost: 0, added: 0 } };
  let [drawn, written] = [0, 0];
  for (const probe of probes) {
    for (const state of ['clean', 'damaged'] as const)
      countDots(probe, probe[state], await method(probe[state]), dots[state]);
    const { image, box, ink } = probe.erased;
    drawn += inkDrawn(crop(image, box), crop(await method(image), box));
    written += ink;
  }
  const shares: number[] = [];
  for (const blank of blanks) shares.push(inkDrawn(blank, await method(blank)) / (blank.width * blank.height));
  return { dots, blankInk: 100 * mean(shares), erasedInk: (100 * drawn) / written };
}
