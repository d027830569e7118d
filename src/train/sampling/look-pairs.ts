import { smoothstep } from '../../base/numbers.ts';
import type { Random, Range } from '../../base/random.ts';
import { liftInk, rednessOf, withTone } from '../../corpus/lift-ink.ts';
import { applyDamage, type Damaged, type DamageSettings } from '../../damage/damage.ts';
import { kindsOf, profileOf } from '../../damage/profiles.ts';
import { tonesOf } from '../../image/levels.ts';
import { type Colour, LINE_HEIGHT, type Raster, scaled } from '../../image/raster.ts';
import { mirrored } from '../../image/turn.ts';
import { readingStretch } from '../../nets/reading.ts';
import type { MixedSampling, RestorerRecipe } from '../recipe.ts';
import type { CleanSample } from './clean-samples.ts';
import { looselyCropped } from './loose-crop.ts';
import type { Pair } from './pairs.ts';
import { smudged } from './smudge.ts';
import type { Sources } from './sources.ts';
import { grainy, layGround, paleInk, softened } from './wear.ts';

/** Turns a clean sample into an input and its target. `whole` says that it is a line, not a window of something larger. */
export type PairMaker = (sample: CleanSample, random: Random, whole: boolean) => Pair;

const PALE_SHARE = 0.12;
/** Rough paper looks like the noise that an erasure leaves, and must not be searched for strokes. */
const GRAINY_SHARE = 0.35;
/**
 * Show-through with no other damage near must not pass for faded ink. Some targets have a ghost of it, which may stay,
 * and some inputs have more, which must go.
 */
const [GHOST_SHARE, LONE_SHARE] = [0.2, 0.08];
const GHOST: Range = [0.06, 0.2];
const LONE: Range = [0.2, 0.55];
/** A smudge is no erasure, with strokes to be found in it, so this share of the faithful look's targets has one. */
const SMUDGED_SHARE = 0.16;
/** Of the faithful look's samples that are a line high and have no polygon, the share that gets one. */
const LOOSE_SHARE = 0.45;
/** For the reading look: the pale writing that has a darker hand on its page. */
const GLOSS_SHARE = 0.45;
/** Some hands lean as show-through does, so this share of windows is mirrored, and is writing all the same. */
const MIRRORED_SHARE = 0.3;
/** The share of its darkness that ink loses when it is paled. */
const PALING: Range = [0.1, 0.78];
/** Slanted windows are few, and must outweigh the slanted show-through. */
const [SLANTED_PALE_SHARE, SLANTED_GLOSS_SHARE] = [0.55, 0.8];

/**
 * How dark a reading copy draws writing that has the share `left` of the darkness of its page's ink. A faint gloss cannot
 * be told from sharp show-through, so both are drawn faint: neither is dropped, and neither passes for the text.
 */
function glossStrength(left: number): number {
  return 0.35 + 0.65 * smoothstep(0.2, 0.56, left);
}

/** The paper that restoring would measure, if not exactly. A stain that fills a window does not pass for it. */
function measuredPaper(clean: Raster, damaged: Raster, random: Random, whole: boolean): Colour {
  const paper = tonesOf(clean).paper;
  if (!whole) return scaled(paper, 1 + 0.1 * random.uniform(-1, 1) * random.next() ** 2);
  const seen = tonesOf(damaged).paper;
  return random.chance(0.5) && Math.abs(seen[1] / paper[1] - 1) < 0.06 ? seen : paper;
}

export function pairMaker(sources: Sources, recipe: RestorerRecipe, sampling: MixedSampling): PairMaker {
  const profile = profileOf(recipe.damage.profile);
  const { undamagedShare, groundShare = 0 } = sampling;
  const bleeds = kindsOf(profile, recipe.damage.kinds)['bleed-through']?.throughout;

  function damage(image: Raster, lineHeight: number, random: Random, severity: number): Damaged {
    const ground = severity > 0 && random.chance(groundShare) && sources.ground(image.width, image.height, random);
    const settings: DamageSettings = {
      ...{ profile, kinds: recipe.damage.kinds, lineHeight },
      severity: ground ? severity * random.pick([0, 0.5]) : severity,
      verso: () => sources.verso(random),
      before: ground ? (sheet) => layGround(sheet, ground, random) : undefined,
    };
    return applyDamage(image, settings, random);
  }

  function showThrough(image: Raster, lineHeight: number, strength: Range, random: Random): Damaged {
    const kinds = { 'bleed-through': { weight: 1, size: [1, 1] as Range, strength, throughout: 1 } };
    return applyDamage(
      image,
      { profile: { density: [0, 0], kinds }, lineHeight, verso: () => sources.verso(random) },
      random,
    );
  }

  const faithful: PairMaker = (sample, random, whole) => {
    const { lineHeight } = sample;
    // Ink that is pale and soft all through is the writing itself, not show-through.
    const pale = !sample.inside && random.chance(sample.slanted ? SLANTED_PALE_SHARE : PALE_SHARE);
    const written = pale ? softened(sample.image, random) : sample.image;
    const aged = random.chance(GHOST_SHARE) ? showThrough(written, lineHeight, GHOST, random).image : written;
    const marked = random.chance(SMUDGED_SHARE) ? smudged(aged, sample, sources.verso(random), random) : aged;
    const image = random.chance(GRAINY_SHARE) ? grainy(marked, sample.inside, random) : marked;
    const damaged =
      bleeds && random.chance(LONE_SHARE)
        ? showThrough(image, lineHeight, LONE, random)
        : damage(image, lineHeight, random, random.chance(undamagedShare) ? 0 : 1);
    const published = recipe.architecture.kind === 'unet';
    const unit = published ? undefined : measuredPaper(image, damaged.image, random, whole);
    const pair = { clean: image, damaged, unit };
    const mayCrop = !sample.inside && image.height === LINE_HEIGHT;
    return mayCrop && random.chance(LOOSE_SHARE) ? looselyCropped(pair, random) : pair;
  };

  const reading: PairMaker = (sample, random, whole) => {
    const { lineHeight, inside } = sample;
    sample.ink ??= liftInk(sample.image);
    if (inside) for (let i = 0; i < inside.data.length; i++) if (inside.data[i] < 255) sample.ink.data[i] = 0;
    const isMirrored = !whole && !inside && random.chance(MIRRORED_SHARE);
    const [image, strokes] = [sample.image, sample.ink].map((part) => (isMirrored ? mirrored(part) : part));
    const worn = !random.chance(undamagedShare);
    const pale = worn && random.chance(sample.slanted ? SLANTED_GLOSS_SHARE : 0.45);
    const paling = pale ? random.uniform(...PALING) : 0;
    const written = pale ? paleInk(image, strokes, paling, random) : image;
    const damaged = damage(written, lineHeight, random, worn ? random.uniform(0.1, 0.8) : 0);
    if (worn && !inside && random.chance(GRAINY_SHARE)) damaged.image = grainy(damaged.image, inside, random);
    const [own, seen] = [image, damaged.image].map(tonesOf);
    const unit = scaled(seen.paper, 1 + 0.15 * random.uniform(-1, 1) * random.next() ** 2);
    // On a page the stretch comes from all of its writing, which a blank or blotted window, or a pale gloss, does not show.
    const isGloss = random.chance(sample.slanted ? SLANTED_GLOSS_SHARE : GLOSS_SHARE);
    const { contrast } = isGloss ? own : whole && random.chance(0.5) ? seen : tonesOf(written);
    const pageWide = contrast < 0.15 && random.chance(0.7) ? random.uniform(0.3, 0.9) : contrast;
    const stretch = readingStretch(pageWide * random.logUniform(0.85, 1.25));
    const ink = withTone(image, strokes, own.paper, isGloss ? glossStrength(1 - paling) : 1);
    return { clean: image, damaged, unit, stretch, ink, red: rednessOf(image, strokes, own.paper) };
  };

  return recipe.architecture.kind === 'reading' ? reading : faithful;
}
