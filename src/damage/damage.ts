import type { Random } from '../base/random.ts';
import { insidePadding } from '../image/padding.ts';
import { copyOf, LINE_HEIGHT, type Raster } from '../image/raster.ts';
import { Canvas, type Painter } from './canvas.ts';
import { bleedThrough } from './kinds/bleed-through.ts';
import { corrosion } from './kinds/corrosion.ts';
import { erasure } from './kinds/erasure.ts';
import { fading } from './kinds/fading.ts';
import { feathering } from './kinds/feathering.ts';
import { foxing } from './kinds/foxing.ts';
import { inkBlot } from './kinds/ink-blot.ts';
import { soiling } from './kinds/soiling.ts';
import { tape } from './kinds/tape.ts';
import { tear } from './kinds/tear.ts';
import { waterStain } from './kinds/water-stain.ts';
import { wormHoles } from './kinds/worm-holes.ts';
import { DAMAGE_KINDS, type DamageKind, type DamageProfile, kindsOf, PROFILES } from './profiles.ts';

/** In the order that they are laid on: ink decays, then paper is stained, and a hole takes whatever was there. */
const PAINTERS: Record<DamageKind, Painter> = {
  fading,
  feathering,
  corrosion,
  erasure,
  'bleed-through': bleedThrough,
  'water-stain': waterStain,
  soiling,
  foxing,
  'ink-blot': inkBlot,
  tape,
  'worm-holes': wormHoles,
  tear,
};

/** A change of fewer levels than this cannot be seen, and does not count as altered. */
const VISIBLE = 4;

export interface DamageSettings {
  profile?: DamageProfile;
  kinds?: readonly DamageKind[];
  /** Scales the number of marks: 1 is the profile's own, 0 is none. */
  severity?: number;
  /** In pixels; by default the image is one line. */
  lineHeight?: number;
  /** Gives a line at the working height, to bleed through. */
  verso: () => Raster;
  /** Changes the image in place before any mark is made; what it changes counts as altered. */
  before?: (image: Raster) => void;
}

/** Both masks have one channel, 255 where they hold. */
export interface Damaged {
  image: Raster;
  altered: Raster;
  /** Within `altered`: nothing is left there of what was written. */
  lost: Raster;
}

function paint(canvas: Canvas, { profile = PROFILES.benchmark, kinds: named, severity = 1 }: DamageSettings): void {
  const { random, unit } = canvas;
  const { width, height } = canvas.image;
  const line = LINE_HEIGHT * unit;
  const expected = (severity * random.uniform(...profile.density) * width * height) / line ** 2;
  const kinds = kindsOf(profile, named);
  const weights = Object.fromEntries(DAMAGE_KINDS.map((kind) => [kind, kinds[kind]?.weight ?? 0]));
  const picked = Array.from({ length: Math.max(1, Math.floor(expected + random.next())) }, () =>
    random.weighted(weights),
  );
  // Marks keep to the writing, which seldom reaches a line's top or foot.
  const margin = Math.min(line, height) / 4;
  for (const [kind, painter] of Object.entries(PAINTERS) as [DamageKind, Painter][]) {
    const ranges = kinds[kind];
    if (!ranges) continue;
    const { size, strength, throughout = 0, shape, colour, edge } = ranges;
    if (throughout && random.chance(throughout)) {
      const everywhere = { x: width / 2, y: height / 2, size: 2 * Math.max(width, height) };
      painter(canvas, { ...everywhere, colour, strength: 0.7 * random.logUniform(...strength) });
    }
    for (const _ of picked.filter((name) => name === kind)) {
      const [x, y] = [random.uniform(0, width), random.uniform(margin, height - margin)];
      painter(canvas, {
        x,
        y,
        shape,
        colour,
        edge,
        size: unit * random.logUniform(...size),
        strength: random.uniform(...strength),
      });
    }
  }
}

/** The padding around a polygon crop is not paper, and is put back. */
function restorePadding(before: Uint8Array, after: Uint8Array, lost: Uint8Array, inside: Uint8Array): void {
  for (let i = 0; i < inside.length; i++) {
    if (inside[i]) continue;
    lost[i] = 0;
    for (let at = 3 * i; at < 3 * i + 3; at++) after[at] = before[at];
  }
}

/** Marks, within `altered`, the pixels that can be seen to have changed. */
function markVisible(before: Uint8Array, after: Uint8Array, altered: Uint8Array): void {
  for (let i = 0, at = 0; i < altered.length; i++, at += 3) {
    const red = after[at] - before[at];
    const green = after[at + 1] - before[at + 1];
    const blue = after[at + 2] - before[at + 2];
    if ((red | green | blue) === 0) continue;
    if (Math.max(Math.abs(red), Math.abs(green), Math.abs(blue)) >= VISIBLE) altered[i] = 255;
  }
}

/** Damages a copy of an RGB image. */
export function applyDamage(clean: Raster, settings: DamageSettings, random: Random): Damaged {
  const canvas = new Canvas(clean, (settings.lineHeight ?? clean.height) / LINE_HEIGHT, settings.verso, random);
  settings.before?.(canvas.image);
  if (settings.severity !== 0) paint(canvas, settings);
  const { image } = canvas;
  const lost = { ...image, channels: 1, data: canvas.lost };
  const inside = insidePadding(canvas.grey);
  if (inside) restorePadding(clean.data, image.data, lost.data, inside.data);
  const altered = copyOf(lost);
  markVisible(clean.data, image.data, altered.data);
  return { image, altered, lost };
}
