import type { Strip } from '../corpus/lines.ts';
import { psnr } from '../image/psnr.ts';
import type { Raster } from '../image/raster.ts';
import type { Reader } from '../readers/reader.ts';
import type { Restoration } from '../restore/restore-image.ts';
import { normalizeText, type TextRule } from '../text/arabic.ts';
import { characterErrors, wordErrors } from '../text/edits.ts';
import type { Share } from './difference.ts';
import { ssim } from './ssim.ts';

export const METRICS = { cer: 'lower', wer: 'lower', psnr: 'higher', ssim: 'higher' } as const;
export type Metric = keyof typeof METRICS;

/** For each metric, one share for each line. */
export type Scores = Record<Metric, Share[]>;

/** A row of a table: what is done to a line before it is read. */
export interface Treatment {
  name: string;
  /** A reading copy is not meant to look like the clean line, so its pixels are not scored. */
  reading?: boolean;
  apply(input: Raster): Promise<Pick<Restoration<Uint8Array>, 'restored'> & Partial<Restoration<Uint8Array>>>;
}

/** One image to treat. A line has several of these where it is damaged in several ways. */
export interface Case {
  line: Strip;
  index: number;
  image: Raster;
}

export interface Example {
  stem: string;
  before: Raster;
  after: Raster;
  lost?: Raster;
  texts: { reference: string; before: string; after: string };
  /** Character errors more than the untouched line has. */
  harm: number;
}

export interface Scored {
  scores: Scores;
  /** The most harmed cases first, then the most helped. */
  examples: Example[];
}

const CASES_AT_ONCE = 400;
const EXAMPLES = { harmed: 30, helped: 10 };

function* chunksOf<T>(items: Iterable<T>, size: number): Generator<T[]> {
  let chunk: T[] = [];
  for (const item of items) {
    if (chunk.push(item) < size) continue;
    yield chunk;
    chunk = [];
  }
  if (chunk.length > 0) yield chunk;
}

function emptyScores(lines: number): Scores {
  const shares = (): Share[] => Array.from({ length: lines }, () => ({ total: 0, weight: 0 }));
  return { cer: shares(), wer: shares(), psnr: shares(), ssim: shares() };
}

function add(share: Share, total: number, weight: number): void {
  if (Number.isNaN(total)) return;
  share.total += total;
  share.weight += weight;
}

export interface Scoring {
  reader: Reader;
  rule: TextRule;
  /** Whether each line's own image is the truth, so that pixels can be scored. */
  pixels: boolean;
  onCases?: (count: number) => void;
}

/** Scores each treatment on the same cases. The first treatment is what the others' examples are set against. */
export async function scoreTreatments(
  treatments: Treatment[],
  cases: Iterable<Case>,
  lines: number,
  { reader, rule, pixels, onCases }: Scoring,
): Promise<Scored[]> {
  const results = treatments.map((): Scored => ({ scores: emptyScores(lines), examples: [] }));
  for (const chunk of chunksOf(cases, CASES_AT_ONCE)) {
    const references = chunk.map(({ line }) => normalizeText(line.text, rule));
    let untouched: string[] | undefined;
    for (const [row, { scores, examples }] of results.entries()) {
      const outputs = [];
      for (const { image } of chunk) outputs.push(await treatments[row].apply(image));
      const read = await reader.read(outputs.filter((_, i) => references[i]).map(({ restored }) => restored));
      const texts = references.map((reference) => (reference ? normalizeText(read.shift() as string, rule) : ''));
      untouched ??= texts;
      for (const [i, { line, index, image }] of chunk.entries()) {
        const { restored, lost } = outputs[i];
        const [characters, words] = [characterErrors(references[i], texts[i]), wordErrors(references[i], texts[i])];
        add(scores.cer[index], 100 * characters.edits, characters.length);
        add(scores.wer[index], 100 * words.edits, words.length);
        if (pixels && !treatments[row].reading) {
          add(scores.psnr[index], psnr(line.image, restored), 1);
          add(scores.ssim[index], ssim(line.image, restored), 1);
        }
        const harm = characters.edits - characterErrors(references[i], untouched[i]).edits;
        examples.push({
          stem: line.stem,
          before: image,
          after: restored,
          lost,
          harm,
          texts: { reference: references[i], before: untouched[i], after: texts[i] },
        });
      }
      examples.sort((a, b) => b.harm - a.harm);
      examples.splice(EXAMPLES.harmed, Math.max(0, examples.length - EXAMPLES.harmed - EXAMPLES.helped));
    }
    onCases?.(chunk.length);
  }
  return results;
}
