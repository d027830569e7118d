import { TarmimError } from '../base/errors.ts';

/** Takes `1-5`, `3`, `7-` and lists of those, and returns a test of a page's number. */
export function parsePages(text: string): (number: number) => boolean {
  const ranges = text.split(',').map((part) => {
    const [, from, dash, to] = part.match(/^\s*(\d+)\s*([-–])?\s*(\d+)?\s*$/) ?? [];
    const range = [Number(from), dash ? Number(to ?? Number.POSITIVE_INFINITY) : to ? Number.NaN : Number(from)];
    if (!(range[0] >= 1 && range[1] >= range[0]))
      throw new TarmimError(`pages: expected numbers from 1, such as 1-5 or 2,7-9, got ${text}`);
    return range;
  });
  return (number) => ranges.some(([from, to]) => number >= from && number <= to);
}

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export function parseShard(text: string): Shard {
  const [index, count] =
    text
      .match(/^(\d{1,6})\/(\d{1,6})$/)
      ?.slice(1)
      .map(Number) ?? [];
  if (!(index >= 1 && index <= count))
    throw new TarmimError(`shard: expected I/N with I from 1 to N, such as 2/8, got ${text}`);
  return { index, count };
}
