import { naming, TarmimError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { Random } from '../base/random.ts';
import { SPLITS } from '../corpus/catalogue.ts';
import type { Scan } from '../corpus/dataset.ts';
import { findFonts, SHIPPED_FONTS } from '../corpus/fonts.ts';
import { loadStrips, type Strip } from '../corpus/lines.ts';
import type { Rendering } from '../corpus/pack.ts';
import { isBilevel } from '../image/levels.ts';
import { normalizeText } from '../text/arabic.ts';
import type { Recipe } from './recipe.ts';
import type { RunInputs } from './run-folder.ts';

const MAX_VALIDATION_SCANS = 600;
const MAX_VALIDATION_LINES = 480;
/** A sentence is drawn about this many times at most, so a small data set is not drowned in its own echoes. */
const RENDERINGS_PER_SENTENCE = 8;

/** Names what is held out, since a split that the seed made is otherwise nowhere to be seen. */
export function describeSplits(scans: Scan[]): string {
  const [train, val, test] = SPLITS.map((split) => [
    ...new Set(scans.filter((scan) => scan.split === split).map((scan) => scan.manuscript)),
  ]);
  return `${train.length} manuscripts to train on. In val: ${val.join(', ') || 'none'}. In test: ${test.join(', ') || 'none'}.`;
}

/** What to render: the given sentences, or else the `train` split's own transcriptions. */
export async function renderingFor(recipe: Recipe, scans: Scan[], inputs: RunInputs): Promise<Rendering> {
  const { sentences: file, fonts = SHIPPED_FONTS } = inputs;
  const own = scans
    .filter((scan) => scan.split === 'train')
    .flatMap((scan) => scan.layout?.lines.map((line) => line.text) ?? scan.text ?? []);
  const texts = file ? (await naming(file, () => readText(file))).split(/[\r\n]+/) : own;
  const sentences = texts.map((text) => normalizeText(text)).filter(Boolean);
  if (file && sentences.length === 0)
    throw new TarmimError(`${file}: expected Arabic sentences, one a line, and found none`);
  const count = Math.min(recipe.rendered, RENDERINGS_PER_SENTENCE * sentences.length);
  return { count, sentences, fonts: await findFonts(fonts), seed: recipe.seed };
}

/** Sound lines of `val`, handwritten ones if there are any. Data with none is validated on `train`, with a notice. */
export async function validationLines(scans: Scan[], seed: number, notify: (notice: string) => void): Promise<Strip[]> {
  const random = new Random(seed, 'validation');
  for (const split of ['val', 'train']) {
    const sound = random.shuffled(scans.filter((scan) => scan.split === split && !scan.damaged));
    // Pages first: a few of them hold as many lines as hundreds of line images.
    sound.sort((a, b) => Number(!a.layout) - Number(!b.layout));
    const lines = await loadStrips(sound.slice(0, MAX_VALIDATION_SCANS), true);
    if (lines.length === 0) continue;
    if (split === 'train')
      notify('No sound line is in the val split, so validation uses train lines and its figures will flatter.');
    const preferred = [(line: Strip) => !isBilevel(line.image), (line: Strip) => line.text !== ''].reduce(
      (kept, test) => (kept.some(test) ? kept.filter(test) : kept),
      lines,
    );
    return random.shuffled(preferred).slice(0, MAX_VALIDATION_LINES);
  }
  throw new TarmimError('the data has no sound line or page in the train split to learn from');
}
