import { clamp, quantile, sum } from '../base/numbers.ts';
import type { Range } from '../base/random.ts';
import type { Blemish, BlemishKind, PageBlemishes } from './blemishes.ts';
import { type DamageKind, type DamageProfile, type KindProfile, PROFILES } from './profiles.ts';

/** The kinds of damage that each kind of blemish speaks for. A scan does not show the others apart from these. */
const PAINTED_BY: Record<BlemishKind, DamageKind[]> = {
  stain: ['water-stain', 'soiling'],
  spot: ['foxing'],
  blot: ['ink-blot'],
  hole: ['worm-holes'],
  fading: ['fading'],
  'show-through': ['bleed-through'],
};

/** Fewer blemishes than this say nothing of a kind's ranges. */
const MIN_COUNT = 8;
/** Smaller than this, a mark is a dot; a restorer must not learn to remove those. */
const MIN_SIZE = 4;

export function ofKind(pages: PageBlemishes[], kind: BlemishKind): Blemish[] {
  return pages.flatMap(({ blemishes }) => blemishes.filter((blemish) => blemish.kind === kind));
}

/** The share of the pages' written area that a kind covers. */
export function coverageOf(pages: PageBlemishes[], kind: BlemishKind): number {
  return sum(ofKind(pages, kind).map(({ area }) => area)) / (64 ** 2 * sum(pages.map(({ squares }) => squares)) || 1);
}

function rounded(value: number): number {
  return Number(value.toPrecision(3));
}

/** What was measured, without its rare extremes, and within what a painter can draw. */
function middleOf(values: number[], low: number, high: number): Range {
  const [from, to] = [0.04, 0.96].map((share) => rounded(clamp(quantile(values, share), low, high)));
  return [from, to];
}

function spanning([a, b]: Range, [c, d]: Range): Range {
  return [Math.min(a, c), Math.max(b, d)];
}

function fitKind(name: DamageKind, base: KindProfile, found: Blemish[], share: number): KindProfile {
  const measure = (key: 'size' | 'shape' | 'contrast' | 'colour' | 'edge', low: number, high: number): Range =>
    middleOf(
      found.map((blemish) => blemish[key]),
      low,
      high,
    );
  // What was measured widens the base's sizes and strengths and never narrows them: severe damage is rare, and matters most.
  const size = spanning(base.size, measure('size', Math.max(MIN_SIZE, 0.75 * base.size[0]), 1.25 * base.size[1]));
  const opaque = name === 'worm-holes' || name === 'ink-blot';
  return {
    ...base,
    weight: rounded(base.weight * (0.7 + 1.8 * share)),
    size,
    strength: opaque ? base.strength : spanning(base.strength, measure('contrast', 0.05, 0.85)),
    ...(['water-stain', 'foxing', 'ink-blot'].includes(name) && { shape: measure('shape', 0.9, 2) }),
    ...(['water-stain', 'foxing', 'soiling'].includes(name) && { colour: measure('colour', 0, 1) }),
    ...(name === 'water-stain' && { edge: spanning([1.2, 9], measure('edge', 1, 30)) }),
  };
}

/** `varied`, moved towards what damaged pages have more of than clean ones. */
export function fitProfile(damaged: PageBlemishes[], clean: PageBlemishes[]): DamageProfile {
  const kinds = { ...PROFILES.varied.kinds };
  const entries = Object.entries(PAINTED_BY) as [BlemishKind, DamageKind[]][];
  // The root keeps a kind that is small, such as a worm hole, from being lost beside one that is large.
  const excess = entries.map(([kind]) => Math.sqrt(Math.max(0, coverageOf(damaged, kind) - coverageOf(clean, kind))));
  for (const [i, [kind, names]] of entries.entries()) {
    const found = ofKind(damaged, kind);
    if (found.length < MIN_COUNT) continue;
    for (const name of names)
      kinds[name] = fitKind(name, kinds[name] as KindProfile, found, excess[i] / (sum(excess) || 1));
  }
  const [least, most] = PROFILES.varied.density;
  const counts = damaged.map(({ squares, blemishes }) => blemishes.length / squares);
  return { density: spanning([least, most], middleOf(counts, least / 2, most)), kinds };
}
