import { readFileSync } from 'node:fs';
import { TarmimError } from '../base/errors.ts';
import { packagePath } from '../base/files.ts';
import type { Range } from '../base/random.ts';

export const DAMAGE_KINDS = [
  'erasure',
  'tear',
  'worm-holes',
  'bleed-through',
  'ink-blot',
  'feathering',
  'fading',
  'water-stain',
  'foxing',
  'corrosion',
  'tape',
  'soiling',
] as const;
export type DamageKind = (typeof DAMAGE_KINDS)[number];

export const MAX_SEVERITY = 10;

export interface KindProfile {
  /** How often this kind is picked, against the others. */
  weight: number;
  /** A radius, in 64ths of a line's height. */
  size: Range;
  strength: Range;
  /** The chance that it also covers the whole image. */
  throughout?: number;
  /** For stains and blots: length over width, colour from grey (0) to rust (1), and the edge's width in 64ths. */
  shape?: Range;
  colour?: Range;
  edge?: Range;
}

export interface DamageProfile {
  /** Marks in a square of a line's height. */
  density: Range;
  kinds: Partial<Record<DamageKind, KindProfile>>;
}

/** Frozen: every synthetic figure rests on it, and a test holds its bytes. */
const benchmark: DamageProfile = {
  density: [0.35, 0.45],
  kinds: {
    erasure: { weight: 1, size: [13, 24], strength: [0.6, 1.1] },
    tear: { weight: 1.3, size: [17, 32], strength: [1, 1] },
    'worm-holes': { weight: 1, size: [2.5, 6], strength: [1, 1] },
    'bleed-through': { weight: 1, size: [26, 46], strength: [0.35, 0.7] },
    'ink-blot': { weight: 1.6, size: [11, 21], strength: [0.7, 1.25] },
    feathering: { weight: 1, size: [17, 30], strength: [0.6, 1] },
    fading: { weight: 1, size: [18, 34], strength: [0.45, 0.8] },
    'water-stain': { weight: 1.3, size: [24, 50], strength: [0.24, 0.42] },
    foxing: { weight: 0.6, size: [5, 9], strength: [0.25, 0.55] },
  },
};

/** Wider than the benchmark in every way, with show-through across whole windows. */
const varied: DamageProfile = {
  density: [0.3, 1.2],
  kinds: {
    erasure: { weight: 1, size: [10, 38], strength: [0.45, 1.4] },
    tear: { weight: 1.1, size: [9, 38], strength: [1, 1] },
    'worm-holes': { weight: 1.3, size: [1.5, 7], strength: [1, 1] },
    'bleed-through': { weight: 1, size: [24, 70], strength: [0.15, 0.7], throughout: 0.14 },
    'ink-blot': { weight: 1.2, size: [6, 24], strength: [0.5, 1.35] },
    feathering: { weight: 1, size: [16, 48], strength: [0.35, 1] },
    fading: { weight: 1.2, size: [16, 56], strength: [0.3, 0.85], throughout: 0.04 },
    'water-stain': { weight: 0.8, size: [18, 64], strength: [0.07, 0.45] },
    foxing: { weight: 0.6, size: [4, 12], strength: [0.12, 0.55] },
    corrosion: { weight: 0.3, size: [20, 60], strength: [0.2, 0.7], throughout: 0.03 },
    tape: { weight: 0.25, size: [10, 40], strength: [0.2, 0.7] },
    soiling: { weight: 0.5, size: [20, 80], strength: [0.15, 0.55], throughout: 0.07 },
  },
};

/** What `calibrate` made of `varied` on the corpus that the shipped models were trained on. */
const calibrated: DamageProfile = JSON.parse(readFileSync(packagePath('assets', 'calibrated.json'), 'utf8'));

export const PROFILES = { benchmark, varied, calibrated };
export type ProfileName = keyof typeof PROFILES;

export function profileOf(profile: ProfileName | DamageProfile): DamageProfile {
  return typeof profile === 'string' ? PROFILES[profile] : profile;
}

/** The kinds to paint: the profile's own, or those that are named. One that the profile lacks is drawn as `varied` draws it. */
export function kindsOf(profile: DamageProfile, named?: readonly DamageKind[]): DamageProfile['kinds'] {
  if (!named) return profile.kinds;
  if (named.length === 0 || named.some((kind) => !DAMAGE_KINDS.includes(kind)))
    throw new TarmimError(`kinds: expected some of ${DAMAGE_KINDS.join(', ')}, got ${named.join(', ') || 'none'}`);
  return Object.fromEntries(named.map((kind) => [kind, (profile.kinds[kind]?.weight ? profile : varied).kinds[kind]]));
}
