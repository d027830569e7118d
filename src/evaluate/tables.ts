import type { Strip } from '../corpus/lines.ts';
import { bootstrap, type Difference, difference, figureOf, type Interval } from './difference.ts';
import { METRICS, type Metric, type Scores } from './scoring.ts';

export type Differences = Partial<Record<Metric, Difference>>;

/** CER and WER are percentages, PSNR is in dB. A figure is absent where no line could be scored for it. */
export interface Row extends Partial<Record<Metric, number>> {
  name: string;
  /** Against the untouched lines. */
  change?: Differences;
  /** Against the first model, for each later one. */
  againstFirstModel?: Differences;
  /** The percentage of the gap from damaged to clean CER that it closes. */
  gapClosed?: Interval;
  /** On real damage: the percentage of the untouched lines' character errors that it removes. */
  errorsRemoved?: Interval;
  /** On real damage: the CER of each manuscript, in the table's order. */
  cerByManuscript?: number[];
}

export interface Table {
  lines: number;
  manuscripts: string[];
  rows: Row[];
}

function scoredMetrics(scores: Scores): Metric[] {
  return (Object.keys(METRICS) as Metric[]).filter((metric) => scores[metric].some(({ weight }) => weight > 0));
}

export function differences(before: Scores, after: Scores, seed: number): Differences {
  return Object.fromEntries(
    scoredMetrics(after)
      .filter((metric) => scoredMetrics(before).includes(metric))
      .map((metric) => [metric, difference(before[metric], after[metric], METRICS[metric], seed)]),
  );
}

function rowOf(name: string, scores: Scores): Row {
  return { name, ...Object.fromEntries(scoredMetrics(scores).map((metric) => [metric, figureOf(scores[metric])])) };
}

function gapClosed(clean: Scores, damaged: Scores, restored: Scores, seed: number): Interval | undefined {
  const shares = damaged.cer.flatMap(({ total, weight }, i) => {
    // A clean line is read once, and a damaged one once for each variant.
    const cleanErrors = (clean.cer[i].total * weight) / clean.cer[i].weight;
    return weight ? [{ total: 100 * (total - restored.cer[i].total), weight: total - cleanErrors }] : [];
  });
  return shares.reduce((gap, { weight }) => gap + weight, 0) > 0 ? bootstrap(shares, seed) : undefined;
}

function errorsRemoved(before: Scores, after: Scores, seed: number): Interval {
  return bootstrap(
    before.cer.map(({ total }, i) => ({ total: 100 * (total - after.cer[i].total), weight: total })),
    seed,
  );
}

/** `scores` holds the untouched lines, the baseline, and then each model. With `clean`, the damage is synthetic. */
export function makeTable(lines: Strip[], names: string[], scores: Scores[], seed: number, clean?: Scores): Table {
  const [untouched, , firstModel] = scores;
  const manuscripts = [...new Set(lines.map((line) => line.manuscript))];
  const rows = scores.map(
    (own, i): Row => ({
      ...rowOf(names[i], own),
      change: i > 0 ? differences(untouched, own, seed) : undefined,
      againstFirstModel: i > 2 ? differences(firstModel, own, seed) : undefined,
      gapClosed: i > 0 && clean ? gapClosed(clean, untouched, own, seed) : undefined,
      errorsRemoved: i > 0 && !clean ? errorsRemoved(untouched, own, seed) : undefined,
      cerByManuscript: clean
        ? undefined
        : manuscripts.map((name) => figureOf(own.cer.filter((_, n) => lines[n].manuscript === name))),
    }),
  );
  return { lines: lines.length, manuscripts, rows: clean ? [rowOf('clean', clean), ...rows] : rows };
}
