import { join } from 'node:path';
import { expectOneOf, expectRange, TarmimError } from '../base/errors.ts';
import type { Split } from '../corpus/catalogue.ts';
import { openDataset } from '../corpus/dataset.ts';
import { refuseLeakage } from '../corpus/leakage.ts';
import type { Strip } from '../corpus/lines.ts';
import { benchmarkVariants } from '../damage/variants.ts';
import type { EngineOptions } from '../engine/open-runner.ts';
import { OutputFolder } from '../formats/output-folder.ts';
import type { Raster } from '../image/raster.ts';
import type { Card } from '../nets/model-file.ts';
import { loadReader } from '../readers/open-reader.ts';
import type { Reader } from '../readers/reader.ts';
import { restoreImage } from '../restore/restore-image.ts';
import { loadPredictor } from '../restore/restorer.ts';
import { normalizeText, TEXT_RULES, type TextRule } from '../text/arabic.ts';
import { withoutAdaptedPages } from './adapted-pages.ts';
import { figureOf } from './difference.ts';
import type { Evaluation, Harm } from './evaluation.ts';
import { flattenBackground } from './flatten.ts';
import { measureInkHarm } from './harm.ts';
import { type Gallery, htmlReport } from './html-report.ts';
import { type PageMethod, scoreInkMasks } from './ink-masks.ts';
import { makeProbes } from './probes.ts';
import { type Case, type Scored, scoreTreatments, type Treatment } from './scoring.ts';
import { differences, makeTable } from './tables.ts';
import { loadTestSet } from './test-set.ts';
import { throughJpeg } from './through-jpeg.ts';

export interface EvaluateOptions extends EngineOptions {
  split?: Split;
  /** The restorers to score; the two shipped looks by default. */
  models?: readonly string[];
  /** As for `loadReader`. */
  reader?: string | readonly string[];
  /** A file that lists the really damaged lines by stem, one a line. */
  damaged?: string;
  seed?: number;
  textRule?: TextRule;
  /** Damaged variants of each sound line; 8 by default. */
  variants?: number;
  /** Shifts every line by one pixel and saves it as a JPEG of quality 75 before it is read. */
  jpeg?: boolean;
  /** Writes `report.html` and `report.json` into this folder. */
  out?: string;
  onProgress?: (done: number, total: number) => void;
}

type LoadedModel = Treatment & PageMethod & { card: Card };

const UNTOUCHED: Treatment = { name: 'untouched', apply: async (restored) => ({ restored }) };
const BASELINE: Treatment = { name: 'flattened', apply: async (line) => ({ restored: flattenBackground(line) }) };

async function loadModels(
  options: EvaluateOptions,
  reader: Reader,
  manuscripts: string[],
  notes: string[],
): Promise<LoadedModel[]> {
  const note = (text: string | undefined | false): void => void (text && notes.push(text));
  note(refuseLeakage(`the reader ${reader.name}`, reader.card, manuscripts, 'which is being scored'));
  const treatments: LoadedModel[] = [];
  for (const name of options.models?.length ? options.models : ['compact', 'reading']) {
    const { card, predictor } = await loadPredictor({ ...options, model: name, onNotice: note });
    note(refuseLeakage(`the model ${name}`, card, manuscripts, 'which is being scored'));
    note(
      card.critics.includes(reader.digest ?? '') &&
        `${name} is scored by its own critic, so its gain may be one that only this reader sees`,
    );
    const apply: Treatment['apply'] = (line) => restoreImage(predictor, line);
    const restorePage = async (page: Raster): Promise<Raster> =>
      (await restoreImage(predictor, page, { as: 'pages' })).restored;
    treatments.push({ name, card, apply, restorePage, reading: predictor.reading });
  }
  return treatments;
}

function asTheyAre(lines: Strip[]): Case[] {
  return lines.map((line, index) => ({ line, index, image: line.image }));
}

/** Scores restorers on real and on synthetic damage, and measures the harm that they do. */
export async function evaluate(data: readonly string[], options: EvaluateOptions = {}): Promise<Evaluation> {
  const { split = 'test', seed = 0, textRule = 'folded', variants = 8, out } = options;
  expectRange('variants', variants, 1, 1000);
  expectOneOf('textRule', textRule, TEXT_RULES);
  const all = (await openDataset(data, seed, out)).filter((scan) => scan.split === split);
  const notes: string[] = [];
  const reader = await loadReader(options.reader, options);
  const models = await loadModels(
    options,
    reader,
    all.map((scan) => scan.manuscript),
    notes,
  );
  const { scans, sameManuscript } = await withoutAdaptedPages(all, models, notes);
  if (options.jpeg)
    notes.push('every line was shifted by a pixel and saved as a JPEG of quality 75 before it was read');
  const set = await loadTestSet(scans, seed, options.damaged);
  const { sound } = set;
  const damaged = set.damaged.filter((line) => normalizeText(line.text, textRule));
  const masked = scans.filter((scan) => scan.mask);
  if (sound.length + damaged.length + masked.length === 0) {
    throw new TarmimError(
      `the ${split} split of ${data.join(', ')} has no line to score: name another split, or list its manuscripts in books.csv`,
    );
  }
  const folder = out === undefined ? undefined : await OutputFolder.open(out, 'eval');
  const [json, html] = ['report.json', 'report.html'].map((name) => join(out ?? '', name));
  // Now, and not after hours of scoring.
  for (const path of [json, html]) await folder?.check(path);

  const treatments = [UNTOUCHED, BASELINE, ...models];
  const names = treatments.map(({ name }) => name);
  let done = 0;
  const onCases = (count: number): void => {
    done += count;
    options.onProgress?.(done, damaged.length + sound.length * (variants + 1));
  };
  const score = (cases: Iterable<Case>, lines: Strip[]): Promise<Scored[]> =>
    scoreTreatments(treatments, cases, lines.length, {
      reader: options.jpeg ? throughJpeg(reader) : reader,
      rule: textRule,
      pixels: lines === sound,
      onCases,
    });
  const real = await score(asTheyAre(damaged), damaged);
  const clean = await score(asTheyAre(sound), sound);
  const synthetic = await score(benchmarkVariants(sound, variants, seed), sound);

  const probes = await makeProbes(seed);
  const harm: Harm[] = [];
  for (const [row, { name, apply, reading }] of treatments.entries()) {
    if (row === 0) continue;
    const { scores } = clean[row];
    const onClean = sound.length > 0 && {
      cleanCer: differences(clean[0].scores, scores, seed).cer,
      cleanPsnr: reading ? undefined : figureOf(scores.psnr),
    };
    harm.push({
      name,
      ...onClean,
      ...(await measureInkHarm(async (line) => (await apply(line)).restored, probes, set.blanks)),
    });
  }

  const scoresOf = (results: Scored[]): Scored['scores'][] => results.map(({ scores }) => scores);
  const evaluation: Evaluation = {
    ...{ split, seed, reader: reader.name, textRule, variants, notes, sameManuscript },
    real: damaged.length ? makeTable(damaged, names, scoresOf(real), seed) : undefined,
    synthetic: sound.length ? makeTable(sound, names, scoresOf(synthetic), seed, clean[0].scores) : undefined,
    ink: masked.length ? await scoreInkMasks(masked, models, seed) : undefined,
    harm,
  };
  if (folder) {
    const galleries = Object.entries({
      'Real damage': real,
      'Synthetic damage': synthetic,
      'Clean lines': clean,
    }).flatMap(([title, results]) =>
      results.slice(2).map(({ examples }, i): Gallery => ({ title: `${title}: ${models[i].name}`, examples })),
    );
    await folder.write(json, `${JSON.stringify(evaluation, null, 2)}\n`);
    await folder.write(html, await htmlReport(evaluation, galleries));
  }
  return evaluation;
}
