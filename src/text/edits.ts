/** The Levenshtein table: `[i * (b.length + 1) + j]` is the distance from `a[..i]` to `b[..j]`. */
function distanceTable(a: readonly string[], b: readonly string[]): Uint32Array {
  const stride = b.length + 1;
  const table = new Uint32Array((a.length + 1) * stride);
  for (let j = 0; j < stride; j++) table[j] = j;
  for (let i = 1; i <= a.length; i++) {
    table[i * stride] = i;
    for (let j = 1, at = i * stride + 1; j < stride; j++, at++) {
      const replace = table[at - stride - 1] + (a[i - 1] === b[j - 1] ? 0 : 1);
      table[at] = Math.min(replace, table[at - stride] + 1, table[at - 1] + 1);
    }
  }
  return table;
}

export interface Errors {
  edits: number;
  /** The reference's length. */
  length: number;
}

function errors(reference: string[], reading: string[]): Errors {
  return { edits: distanceTable(reference, reading).at(-1) as number, length: reference.length };
}

export function characterErrors(reference: string, reading: string): Errors {
  return errors([...reference], [...reading]);
}

export function wordErrors(reference: string, reading: string): Errors {
  return errors(reference.match(/\S+/g) ?? [], reading.match(/\S+/g) ?? []);
}

/** Summed edits over summed reference length, in percent. An empty reference counts as one long. */
export function errorRate(lines: readonly Errors[]): number {
  let edits = 0;
  let length = 0;
  for (const line of lines) {
    edits += line.edits;
    length += line.length;
  }
  return (100 * edits) / Math.max(1, length);
}

/** Pairs the characters of a cheapest edit; a missing side is ''. */
export function alignCharacters(reference: string, reading: string): [expected: string, read: string][] {
  const [a, b] = [[...reference], [...reading]];
  const table = distanceTable(a, b);
  const stride = b.length + 1;
  const pairs: [string, string][] = [];
  for (let i = a.length, j = b.length; i > 0 || j > 0;) {
    const here = table[i * stride + j];
    if (i > 0 && j > 0 && here === table[(i - 1) * stride + j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1)) {
      pairs.push([a[--i], b[--j]]);
    } else if (i > 0 && here === table[(i - 1) * stride + j] + 1) pairs.push([a[--i], '']);
    else pairs.push(['', b[--j]]);
  }
  return pairs.reverse();
}
