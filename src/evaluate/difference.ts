import { quantile } from '../base/numbers.ts';
import { Random } from '../base/random.ts';

const RESAMPLES = 2000;

/** One line's part in a figure: the figure is the summed `total` over the summed `weight`. */
export interface Share {
  total: number;
  weight: number;
}

export interface Interval {
  value: number;
  /** The 95% interval. */
  low: number;
  high: number;
}

export interface Difference extends Interval {
  /** Counts of lines. */
  better: number;
  worse: number;
  /** `unproven` where the interval includes zero. */
  verdict: 'better' | 'worse' | 'unproven' | 'same';
}

export function figureOf(shares: readonly Share[]): number {
  let [total, weight] = [0, 0];
  for (const share of shares) {
    total += share.total;
    weight += share.weight;
  }
  return weight ? total / weight : 0;
}

/** A percentile bootstrap over lines. All the variants of a line are one share, since they are not independent. */
export function bootstrap(shares: readonly Share[], seed: number): Interval {
  const random = new Random(seed, 'bootstrap');
  const figures = Array.from({ length: RESAMPLES }, () => figureOf(shares.map(() => random.pick(shares))));
  return { value: figureOf(shares), low: quantile(figures, 0.025), high: quantile(figures, 0.975) };
}

/** `after` less `before`, paired line by line. */
export function difference(
  before: readonly Share[],
  after: readonly Share[],
  good: 'lower' | 'higher',
  seed: number,
): Difference {
  const changes = after
    .map(({ total, weight }, i) => ({ total: total - before[i].total, weight }))
    .filter(({ weight }) => weight > 0);
  const interval = bootstrap(changes, seed);
  const sign = good === 'higher' ? 1 : -1;
  const better = changes.filter(({ total }) => sign * total > 0).length;
  const worse = changes.filter(({ total }) => sign * total < 0).length;
  // One line resamples to itself, which proves nothing.
  const proven = changes.length > 1 && (interval.low > 0 || interval.high < 0);
  const verdict = better + worse === 0 ? 'same' : !proven ? 'unproven' : sign * interval.value > 0 ? 'better' : 'worse';
  return { ...interval, better, worse, verdict };
}
