import { expectRange } from '../base/errors.ts';
import { stemOf } from '../base/files.ts';
import { Random } from '../base/random.ts';
import { type FileResult, type JobOptions, runFileJob } from '../formats/file-job.ts';
import { findImages } from '../formats/image-files.ts';
import { OutputFolder } from '../formats/output-folder.ts';
import { planOutputs } from '../formats/output-plan.ts';
import { decodePicture, encodePng, readRgb } from '../formats/picture.ts';
import { estimateLineHeight, looksLikeLine } from '../image/line-height.ts';
import { LINE_HEIGHT, type Raster, toGrey, toRgb } from '../image/raster.ts';
import { resize } from '../image/resize.ts';
import { applyDamage } from './damage.ts';
import { loadProfile } from './profile-file.ts';
import { type DamageKind, type DamageProfile, kindsOf, MAX_SEVERITY } from './profiles.ts';

/** Marks on a sliver are sized as for a line this high, or there would be millions of them. */
const MIN_LINE_HEIGHT = 16;

export interface DamageOptions {
  seed?: number;
  /** A shipped profile's name, or a file that `calibrate` wrote; `benchmark` by default. */
  profile?: string;
  /** All of the profile's by default. */
  kinds?: readonly DamageKind[];
  /** Scales the number of marks; 1, the default, is the profile's own. */
  severity?: number;
}

/** PNG files' bytes. */
export interface DamagedFile {
  image: Buffer;
  altered: Buffer;
  lost: Buffer;
}

async function chooseProfile({
  profile: name = 'benchmark',
  kinds,
  severity = 1,
}: DamageOptions): Promise<DamageProfile> {
  expectRange('severity', severity, 0, MAX_SEVERITY);
  const profile = await loadProfile(name);
  return { ...profile, kinds: kindsOf(profile, kinds) };
}

function lineHeightOf(image: Raster): number {
  return Math.max(
    MIN_LINE_HEIGHT,
    looksLikeLine(image) ? image.height : (estimateLineHeight(toGrey(image)) ?? image.height / 24),
  );
}

async function damageOne(
  file: Uint8Array,
  options: DamageOptions,
  profile: DamageProfile,
  random: Random,
  other?: Raster,
): Promise<Record<keyof DamagedFile, Raster>> {
  const { pixels } = await decodePicture(file);
  const clean = toRgb(pixels);
  const behind = other ?? clean;
  const scale = LINE_HEIGHT / lineHeightOf(behind);
  const verso = await resize(behind, behind.width * scale, behind.height * scale);
  const { severity } = options;
  const damaged = applyDamage(
    clean,
    { profile, severity, lineHeight: lineHeightOf(clean), verso: () => verso },
    random,
  );
  return { ...damaged, image: pixels.channels < 3 ? toGrey(damaged.image) : damaged.image };
}

/** Damages one image file's bytes. What bleeds through is its own writing, mirrored. */
export async function damage(file: Uint8Array, options: DamageOptions = {}): Promise<DamagedFile> {
  const profile = await chooseProfile(options);
  const { image, altered, lost } = await damageOne(file, options, profile, new Random(options.seed ?? 0));
  return { image: await encodePng(image), altered: await encodePng(altered), lost: await encodePng(lost) };
}

/** Writes `<stem>.png` for each image, and with `masks` also `<stem>.altered.png` and `<stem>.lost.png`. */
export async function damageFiles(
  inputs: readonly string[],
  out: string,
  options: DamageOptions & JobOptions & { masks?: boolean } = {},
): Promise<FileResult[]> {
  const profile = await chooseProfile(options);
  const plan = planOutputs(
    await findImages(inputs, out),
    out,
    options.masks ? ['.png', '.altered.png', '.lost.png'] : ['.png'],
  );
  return runFileJob(
    plan,
    await OutputFolder.open(out, 'damage'),
    async (bytes, index) => {
      // The next file is the other side of the leaf. If it is broken, it fails in its own turn.
      const verso = await readRgb(plan[(index + 1) % plan.length].path).catch(() => undefined);
      const { image, altered, lost } = await damageOne(
        bytes,
        options,
        profile,
        new Random(options.seed ?? 0, stemOf(plan[index].path)),
        verso,
      );
      const masks = options.masks && { '.altered.png': await encodePng(altered), '.lost.png': await encodePng(lost) };
      return { '.png': await encodePng(image), ...masks };
    },
    options,
  );
}
