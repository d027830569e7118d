import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expectRange, TarmimError } from '../../base/errors.ts';
import { clamp } from '../../base/numbers.ts';
import { Random } from '../../base/random.ts';
import { Workshop } from '../../book/workshop.ts';
import { evaluate } from '../../evaluate/evaluate.ts';
import type { Evaluation } from '../../evaluate/evaluation.ts';
import { encodePng } from '../../formats/picture.ts';
import { type Card, loadModel, MODEL_FILE, saveModel } from '../../nets/model-file.ts';
import { SHIPPED } from '../../restore/looks.ts';
import { type TrainOptions, trainIn } from '../train.ts';
import { type BookLine, findSoundLines } from './sound-lines.ts';

export interface AdaptOptions
  extends Pick<TrainOptions, 'steps' | 'seed' | 'device' | 'threads' | 'onProgress' | 'onNotice'> {
  /** About how long it may take, where `steps` is not given; 10 by default. */
  minutes?: number;
}

export interface Adaptation {
  /** The file that was written: the adapted model if it won, else the shipped one. */
  model: string;
  won: boolean;
  /** Why it did not win. */
  reason?: string;
  /** The shipped and the adapted model on the pages that were set aside. */
  evaluation: Evaluation;
  pages: { trained: string[]; setAside: string[] };
}

const SET_ASIDE = 0.2;
const [MIN_TRAINED_LINES, MIN_SET_ASIDE_LINES, MAX_SET_ASIDE_LINES] = [8, 3, 100];
/** A short run first finds how fast this machine is. */
const TRIAL_STEPS = 30;
/** A small book is learnt by heart long before the time is up. */
const [MIN_STEPS, MAX_STEPS_PER_LINE] = [50, 60];
/** The last validation and the comparison take about this share of the time. */
const OVERHEAD = 0.12;
/** Clean lines may come back this many dB further from their scans. */
const CLEAN_SLACK = 1;

const pageOf = ({ origin }: BookLine): string => `${origin.manuscript}/${origin.page}`;

function setAside(lines: BookLine[]): [trained: BookLine[], aside: BookLine[]] {
  const pages = [...new Set(lines.map(pageOf))];
  const held = new Set<string>();
  const aside = (): BookLine[] => lines.filter((line) => held.has(pageOf(line)));
  const wanted = clamp(SET_ASIDE * lines.length, MIN_SET_ASIDE_LINES, MAX_SET_ASIDE_LINES);
  for (const page of pages.slice(1).reverse()) if (aside().length < wanted) held.add(page);
  const trained = lines.filter((line) => !held.has(pageOf(line)));
  if (trained.length < MIN_TRAINED_LINES || aside().length < MIN_SET_ASIDE_LINES) {
    throw new TarmimError(
      `expected ${MIN_TRAINED_LINES} sound lines to learn from and ${MIN_SET_ASIDE_LINES} on another page to check by, got ${lines.length} on ${pages.length} pages`,
    );
  }
  return [trained, aside()];
}

async function writeDataset(folder: string, books: Record<'own' | 'set-aside', BookLine[]>): Promise<void> {
  for (const [name, lines] of Object.entries(books)) {
    await mkdir(join(folder, name), { recursive: true });
    for (const [i, { image, text }] of lines.entries()) {
      await writeFile(join(folder, name, `${i}.png`), await encodePng(image));
      await writeFile(join(folder, name, `${i}.gt.txt`), text);
    }
  }
  await writeFile(join(folder, 'books.csv'), 'book_id,split\nown,train\nset-aside,val\n');
}

/** It must repair better, beyond doubt, and do no more harm. */
function reasonToKeepShipped({ synthetic, harm }: Evaluation): string | undefined {
  const { psnr, cer } = synthetic?.rows.at(-1)?.againstFirstModel ?? {};
  const [shipped, adapted] = harm.slice(-2);
  if (psnr?.verdict !== 'better') return 'it does not repair damage provably better';
  if (cer?.verdict === 'worse') return 'its lines read worse';
  if ((adapted.cleanPsnr ?? 0) < (shipped.cleanPsnr ?? 0) - CLEAN_SLACK) return 'it changes sound lines more';
  const faults = ({ dots: { clean } }: typeof shipped): number => clean.lost + clean.added;
  if (faults(adapted) > faults(shipped)) return 'it loses or adds more dots';
  return adapted.erasedInk > Math.max(3, shipped.erasedInk) ? 'it draws more in an erased word' : undefined;
}

/**
 * Fine-tunes the shipped faithful model on the sound lines of one book, given as for `restoreFiles`, and writes it to
 * `out`: a `.safetensors` file, or a folder. If it does not win on pages that were set aside, the shipped model is written.
 */
export async function adapt(book: readonly string[], out: string, options: AdaptOptions = {}): Promise<Adaptation> {
  const { minutes = 10, seed = 0, device, threads, onNotice: notify = () => {} } = options;
  expectRange('minutes', minutes, 0.1, 10_000);
  const deadline = performance.now() + 60_000 * minutes * (1 - OVERHEAD);
  const path = out.endsWith('.safetensors') ? out : join(out, MODEL_FILE);
  if (existsSync(path)) throw new TarmimError(`${path} exists already: remove it, or choose another name`);
  await mkdir(dirname(path), { recursive: true });
  const scratch = await mkdtemp(join(tmpdir(), 'tarmim-adapt-'));
  const workshop = new Workshop(scratch, { threads });
  try {
    const [trained, aside] = setAside(
      await findSoundLines(workshop, book, SHIPPED.faithful, new Random(seed, 'adapt'), notify),
    );
    const pagesOf = (lines: BookLine[]): string[] => [...new Set(lines.map(({ origin }) => origin.page))].sort();
    const pages = { trained: pagesOf(trained), setAside: pagesOf(aside) };
    notify(
      `Learning from ${trained.length} sound lines of ${pages.trained.length} pages; ${aside.length} lines of ${pages.setAside.length} are set aside`,
    );
    const data = join(scratch, 'data');
    await writeDataset(data, { own: trained, 'set-aside': aside.slice(0, MAX_SET_ASIDE_LINES) });

    const run = (name: string, steps: number, onProgress?: TrainOptions['onProgress']): ReturnType<typeof trainIn> =>
      trainIn(undefined, [data], join(scratch, name), {
        recipe: 'adapt',
        init: SHIPPED.faithful,
        steps,
        seed,
        device,
        threads,
        onProgress,
      });
    const affordable = async (): Promise<number> => {
      const { seconds, waitingSeconds } = (await run('trial', TRIAL_STEPS)).history;
      const steps = (TRIAL_STEPS * (deadline - performance.now())) / 1000 / (seconds - waitingSeconds / 2);
      return Math.round(clamp(steps, MIN_STEPS, MAX_STEPS_PER_LINE * trained.length));
    };
    await run('adapted', options.steps ?? (await affordable()), options.onProgress);
    // The last weights, not the best: nothing is chosen on the set-aside pages but whether to keep them.
    const candidate = join(scratch, 'adapted', 'last.safetensors');
    const [shipped, tuned] = await Promise.all([SHIPPED.faithful, candidate].map(loadModel));
    const origins = new Map(
      [...aside, ...trained].map((line) => [
        JSON.stringify(line.origin),
        { ...line.origin, trained: trained.includes(line) },
      ]),
    );
    const card: Card = {
      ...tuned.card,
      manuscripts: { ...tuned.card.manuscripts, own: [] },
      adapted: [...origins.values()],
    };

    const scored = await evaluate([data], {
      split: 'val',
      models: [SHIPPED.faithful, candidate],
      variants: 4,
      seed,
      threads,
    });
    const evaluation: Evaluation = {
      ...JSON.parse(JSON.stringify(scored).replaceAll(JSON.stringify(candidate), '"adapted"')),
      sameManuscript: ['adapted'],
    };
    const reason = reasonToKeepShipped(evaluation);
    await saveModel(path, reason ? shipped : { card, weights: tuned.weights });
    return { model: path, won: !reason, reason, evaluation, pages };
  } finally {
    await workshop.shelf.close();
    await rm(scratch, { recursive: true, force: true });
  }
}
