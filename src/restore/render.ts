import { insidePadding } from '../image/padding.ts';
import { boundsOf, type Point, polygonMask, scalePoints } from '../image/polygon.ts';
import { blankRaster, clipBox, growBox, type Raster, type Samples, type Size, toRgb } from '../image/raster.ts';
import { carry } from './carry.ts';
import { withoutConjecture } from './no-fill.ts';
import type { Proposal } from './propose.ts';

/** What may be chosen without running the network again. */
export interface Choices {
  /** From 0, which changes nothing, to 1, the default. */
  strength?: number;
  /** With `false`, no ink is drawn where the evidence is lost. */
  fill?: boolean;
  /** Polygons, in the scan's pixels, that must stay as they are. */
  untouched?: readonly (readonly Point[])[];
}

/** 0 inside the polygons, which are scaled by `scale`, and where `mask` is 0 already. */
function outside(polygons: Choices['untouched'] = [], size: Size, scale: number, mask?: Raster): Raster | undefined {
  if (polygons.length === 0) return mask;
  const allowed = mask ?? blankRaster(size.width, size.height, 1, 255);
  for (const polygon of polygons.map((points) => scalePoints(points, scale))) {
    const box = clipBox(growBox(boundsOf(polygon), 1), size);
    const { data } = polygonMask(polygon, box);
    for (let y = 0, n = 0; y < box.height; y++) {
      for (let x = 0; x < box.width; x++) if (data[n++]) allowed.data[(box.top + y) * size.width + box.left + x] = 0;
    }
  }
  return allowed;
}

/** The result at the scan's own size, depth and channels. */
export function render<Data extends Samples>(
  scan: Raster<Data>,
  proposal: Proposal,
  choices: Choices = {},
): Raster<Data> {
  if (proposal.kind === 'blank') return scan;
  const { strength, fill = true, untouched } = choices;
  const inside = proposal.kind === 'line' && !proposal.published ? insidePadding(toRgb(scan)) : undefined;
  const allowed = outside(untouched, scan, 1, inside);
  const after = fill ? proposal.restored : withoutConjecture(proposal);
  return carry(scan, proposal.before, after, { strength, allowed, even: proposal.reading });
}

/** The result at the working scale, which is quick to make, to measure and to show. */
export function renderWorking(
  scan: Size,
  proposal: Proposal,
  { strength = 1, fill = true, untouched }: Choices,
): Raster {
  const { before, restored } = proposal;
  const after = fill ? restored : withoutConjecture(proposal);
  const allowed = outside(untouched, before, before.width / scan.width)?.data;
  if (strength === 1 && !allowed) return after;
  const [from, to, data] = [before.data, after.data, new Uint8Array(before.data.length)];
  for (let i = 0, at = 0; at < data.length; i++) {
    const share = allowed?.[i] === 0 ? 0 : strength;
    for (let c = 0; c < 3; c++, at++) data[at] = from[at] + share * (to[at] - from[at]) + 0.5;
  }
  return { ...before, data };
}
