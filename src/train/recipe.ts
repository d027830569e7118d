import { existsSync, readdirSync } from 'node:fs';
import { z } from 'zod';
import { naming, TarmimError } from '../base/errors.ts';
import { packagePath, readText, stemOf } from '../base/files.ts';
import { profileSchema } from '../damage/profile-file.ts';
import { DAMAGE_KINDS, PROFILES, type ProfileName } from '../damage/profiles.ts';
import { readerSchema, restorerSchema } from '../nets/architecture.ts';

const share = z.number().min(0).max(1);
const count = z.int().min(1);
/** How many steps each batch serves. A GPU takes batches faster than its processors can make them. */
const reuse = count.max(8).optional();

const common = {
  seed: z.int().min(0),
  steps: count,
  validateEvery: count,
  /** Lines to render from sentences before training starts. */
  rendered: z.int().min(0),
  licence: z.string(),
  optimizer: z.strictObject({
    learningRate: z.number().positive(),
    /** The rate of a run that starts from `--init`. */
    fineTuneRate: z.number().positive(),
    betas: z.tuple([share.lt(1), share.lt(1)]),
    weightDecay: z.number().min(0),
    /** The shares of the steps over which the rate rises from zero, and falls to it at the end. */
    warmup: share,
    decay: share,
    /** Gives the hidden convolutions Muon's step; all else stays with AdamW. */
    muon: z.boolean().optional(),
    /** The longest gradient; with none, gradients are not clipped. */
    clip: z.number().positive().optional(),
    /** Validates and saves a running mean of the weights over about this many steps. */
    average: count.optional(),
  }),
};

const readerRecipe = z.strictObject({
  task: z.literal('read'),
  architecture: readerSchema,
  ...common,
  batch: count,
  /** The share of handwritten lines at the first step and at the last. */
  writtenShare: z.tuple([share, share]),
  reuse,
});

const weight = z.number().min(0);

/** Windows of pages and lines at varied scale and colour, beside whole lines that a critic can read. */
const mixedSampling = z.strictObject({
  kind: z.literal('mixed'),
  /** The windows of a step hold about as many pixels as this many of 64 × 256. */
  windows: count,
  lines: count,
  undamagedShare: share,
  /** The share of damaged samples that get real stains and bleed-through, lifted from pages with ink masks. */
  groundShare: share.optional(),
  /** The share of batches that go through JPEG. */
  rescanShare: share.optional(),
  reuse,
});

/** The published way: every line as it is, `variants` times an epoch, on the black strip. */
const stripSampling = z.strictObject({ kind: z.literal('strips'), batch: count, variants: count, epochs: count });

const restorerRecipe = z
  .strictObject({
    task: z.literal('restore'),
    architecture: restorerSchema,
    ...common,
    /** Strips count their steps from their epochs, unless this is given. */
    steps: count.optional(),
    sampling: z.discriminatedUnion('kind', [mixedSampling, stripSampling]),
    damage: z.strictObject({
      profile: z.union([z.enum(Object.keys(PROFILES) as ProfileName[]), profileSchema]),
      kinds: z.array(z.enum(DAMAGE_KINDS)).min(1).optional(),
    }),
    loss: z.strictObject({
      /** The absolute and the squared error. */
      pixels: weight,
      squared: weight.default(0),
      /** The logarithm of each image's own squared error, so that a hole in one image does not drown a stain in another. */
      logSquared: weight.optional(),
      /** The absolute error again, on pixels that were not damaged. */
      sound: weight.default(0),
      /** Making a pixel darker than it came and than it should be, where it was sound or stained, or nothing is left to go by. */
      invented: weight.default(0),
      altered: weight.default(0),
      lost: weight.default(0),
      /** The reading look's cross-entropy of ink and of its colour. */
      ink: weight.optional(),
      perceptual: z.strictObject({ weight, model: z.string(), stages: z.int().min(1).max(4) }).optional(),
      /** With `guard`, the critic's input is jittered, and it gives no reward for guessing. */
      critic: z.strictObject({ weight, model: z.string(), guard: z.boolean() }).optional(),
    }),
    /** Which model is the best: the one that `val` reads best after, or the one with the highest PSNR. */
    select: z.enum(['cer', 'psnr']),
  })
  .refine((recipe) => recipe.steps || recipe.sampling.kind === 'strips', {
    path: ['steps'],
    message: 'expected a number of steps',
  })
  .refine(
    ({ architecture, sampling, loss }) => architecture.kind !== 'reading' || (sampling.kind === 'mixed' && loss.ink),
    {
      message: 'the reading look needs mixed sampling and a weight for loss.ink',
    },
  );

const recipeSchema = z.discriminatedUnion('task', [readerRecipe, restorerRecipe]);

export type ReaderRecipe = z.infer<typeof readerRecipe>;
export type RestorerRecipe = z.infer<typeof restorerRecipe>;
export type Recipe = z.infer<typeof recipeSchema>;

export type StripSampling = z.infer<typeof stripSampling>;
export type MixedSampling = z.infer<typeof mixedSampling>;

export function stripsOf(recipe: Recipe): StripSampling | undefined {
  return recipe.task === 'restore' && recipe.sampling.kind === 'strips' ? recipe.sampling : undefined;
}

export function reuseOf(recipe: Recipe): number {
  return (recipe.task === 'read' ? recipe.reuse : recipe.sampling.kind === 'mixed' && recipe.sampling.reuse) || 1;
}

export function parseRecipe(value: unknown): Recipe {
  const parsed = recipeSchema.safeParse(value);
  if (!parsed.success) throw new TarmimError(`the recipe is not valid\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

/** A shipped recipe's name, or a JSON file. */
export async function loadRecipe(recipe: string): Promise<Recipe> {
  const shipped = readdirSync(packagePath('recipes')).map(stemOf);
  const path = shipped.includes(recipe) ? packagePath('recipes', `${recipe}.json`) : recipe;
  if (!existsSync(path))
    throw new TarmimError(`recipe: expected a file or one of ${shipped.join(', ')}, got ${recipe}`);
  return naming(path, async () => parseRecipe(JSON.parse(await readText(path))));
}

/** A recipe whose number of steps is known. */
export type Planned<R extends Recipe = Recipe> = R & { steps: number };
