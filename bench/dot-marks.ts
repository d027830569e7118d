import { MIN_DOT_AREA } from '../src/evaluate/harm.ts';
import { MAX_DOT_AREA } from '../src/evaluate/probes.ts';
import { componentsOf, meanOver } from '../src/image/components.ts';
import { levelsOf } from '../src/image/levels.ts';
import { type Raster, toGrey } from '../src/image/raster.ts';

/**
 * The dot-sized marks that are darker than `firm` in `own`, and those of them that are not half that dark in `other`.
 * Both give each pixel's darkness, from 0 on paper to 1 on ink.
 */
export function dotMarks(
  own: Float32Array,
  other: Float32Array,
  width: number,
  firm: number,
): Record<'marks' | 'missing', number[][]> {
  const marks = componentsOf(
    Uint8Array.from(own, (darkness) => Number(darkness > firm)),
    width,
  ).filter(({ length }) => length >= MIN_DOT_AREA && length <= 2 * MAX_DOT_AREA);
  return { marks, missing: marks.filter((mark) => meanOver(mark, other) < firm / 2) };
}

/** Each pixel's darkness, from 0 on the line's paper to 1 on its ink. */
export function lineDarkness(line: Raster): Float32Array {
  const { paper, ink } = levelsOf(line);
  return Float32Array.from(toGrey(line).data, (level) => (paper - level) / (paper - ink));
}
