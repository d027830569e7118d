export interface Search {
  start: number;
  ends: readonly number[];
  /** 1 is greedy search. */
  beams: number;
  maxTokens: number;
  /** Stop as soon as `beams` texts have ended, although a better one may still come. */
  earlyStopping: boolean;
  /** No run of this many tokens may come twice; 0 for no such rule. */
  noRepeat: number;
}

interface Beam {
  tokens: number[];
  score: number;
  /** The row of the previous step that it continues. */
  parent: number;
}

/** Gives the log probabilities of the next token: a row for each of `tokens`, which continues row `parents[i]` of the last call. */
export type NextToken = (tokens: number[], parents: number[]) => Float32Array;

function repeating(tokens: number[], length: number): Set<number> {
  const tail = tokens.slice(tokens.length - length + 1);
  return new Set(
    tokens.filter(
      (_, at) => length > 0 && at >= length - 1 && tail.every((token, i) => token === tokens[at - length + 1 + i]),
    ),
  );
}

function bestContinuations(beams: Beam[], scores: Float32Array, count: number, noRepeat: number): Beam[] {
  const vocabulary = scores.length / beams.length;
  const best: Beam[] = [];
  for (const [parent, beam] of beams.entries()) {
    const banned = repeating(beam.tokens, noRepeat);
    for (let token = 0; token < vocabulary; token++) {
      const score = Math.fround(beam.score + scores[parent * vocabulary + token]);
      if ((best.length === count && score <= best[count - 1].score) || banned.has(token)) continue;
      best.push({ tokens: [...beam.tokens, token], score, parent });
      best.sort((a, b) => b.score - a.score).splice(count);
    }
  }
  return best;
}

/** Beam search with a length penalty of 0, as Hugging Face's `generate` does it. The result begins with the start token. */
export function beamSearch(
  next: NextToken,
  { start, ends, beams: width, maxTokens, earlyStopping, noRepeat }: Search,
): number[] {
  let beams: Beam[] = [{ tokens: [start], score: 0, parent: 0 }];
  const finished: Beam[] = [];
  for (let length = 1; beams.length > 0; length++) {
    const scores = next(
      beams.map(({ tokens }) => tokens[length - 1]),
      beams.map(({ parent }) => parent),
    );
    const candidates = bestContinuations(beams, scores, (1 + ends.length) * width, noRepeat);
    const isOver = ({ tokens }: Beam): boolean => length === maxTokens || ends.includes(tokens[length]);
    finished.push(...candidates.slice(0, width).filter(isOver));
    finished.sort((a, b) => b.score - a.score);
    beams = candidates.filter((beam) => !isOver(beam)).slice(0, width);
    // Scores only fall, so no running text can overtake one that has ended above it.
    if (finished[0]?.score >= beams[0]?.score || (earlyStopping && finished.length >= width)) break;
  }
  return finished[0].tokens;
}
