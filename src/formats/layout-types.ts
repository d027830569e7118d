import type { Point } from '../image/polygon.ts';

export interface LayoutLine {
  id: string;
  /** Whether the polygon is just the line's box, for want of its own. */
  boxed?: boolean;
  /** Either may be empty. */
  polygon: Point[];
  baseline: Point[];
  text: string;
}

/** What ALTO and PAGE say of a page, in the file's own units. A size that is not given is 0. */
export interface Layout {
  imageName: string;
  width: number;
  height: number;
  lines: LayoutLine[];
}
