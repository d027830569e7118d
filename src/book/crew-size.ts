import { statSync } from 'node:fs';
import { processesFor } from '../base/concurrency.ts';
import { quantile } from '../base/numbers.ts';
import type { PageSource } from './source.ts';

/** A process takes about as long to start as this many lines take to restore. */
const LINES_PER_PROCESS = 80;
/** Files larger than this are taken for pages, which keep all threads busy by themselves and need far more memory. */
const LARGEST_LINE = 200_000;

/** How many one-thread processes should share the pages. A line is too small for the network to spread over threads. */
export function crewSize(pages: PageSource[], threads: number): number {
  const sizes = pages
    .slice(0, 50)
    .map(({ place, page }) =>
      'path' in place && !page
        ? (statSync(place.path, { throwIfNoEntry: false })?.size ?? 0) / (place.entry ? pages.length : 1)
        : Number.POSITIVE_INFINITY,
    );
  const areLines = quantile(sizes, 0.5) < LARGEST_LINE;
  return areLines ? processesFor(pages.length, LINES_PER_PROCESS, threads) : 1;
}
