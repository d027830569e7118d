import { existsSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { TarmimError } from '../base/errors.ts';
import type { FileResult, JobOptions } from '../formats/file-job.ts';
import { OutputFolder, WORKING } from '../formats/output-folder.ts';
import { refuseReplacing } from '../formats/output-plan.ts';
import { ENDINGS } from '../formats/picture.ts';
import { isModelName } from '../nets/model-file.ts';
import { SHIPPED } from '../restore/looks.ts';
import { checkOptions, type ModelOptions, type RestoreOptions } from '../restore/restorer.ts';
import { BUNDLES, type Bundle, bundleOf } from './bundle.ts';
import { crewSize } from './crew-size.ts';
import { readSettings } from './decisions.ts';
import { type Book, listBook } from './list-pages.ts';
import { CHANGES } from './page-job.ts';
import { idOf, isSameSource, type PageOptions, readRecord } from './records.ts';
import { reportOf } from './report.ts';
import { runBook } from './run-book.ts';
import { parsePages, parseShard } from './selection.ts';
import { Shelf } from './shelf.ts';
import type { PageSource } from './source.ts';
import { Workshop } from './workshop.ts';

export interface RestoreFilesOptions extends ModelOptions, RestoreOptions, JobOptions {
  /** Which pages of the inputs, counted from 1, such as `1-5` or `2,7-9`. */
  pages?: string;
  /** `I/N`: every Nth page from the Ith, so that N runs can share one output folder. */
  shard?: string;
  /** Also write each line as an image, with its transcription. */
  crops?: boolean;
}

/** Lists the inputs' pages, and refuses the job if a result could replace one of them. */
export async function planBook(inputs: readonly string[], out: string, changes = false): Promise<Book> {
  const shelf = new Shelf('');
  const endings = [...Object.values(ENDINGS), ...(changes ? [CHANGES] : [])];
  const book = await listBook(inputs, shelf, out, endings).finally(() => shelf.close());
  const files = book.pages.flatMap(({ place, layouts }) => [place, ...layouts.map((layout) => layout.place)]);
  const outputsOf = ({ stem, layouts }: PageSource): string[] =>
    [...endings, ...(layouts.length ? ['.xml'] : [])].map((ending) => join(out, stem + ending));
  if (statSync(out, { throwIfNoEntry: false })?.isDirectory())
    refuseReplacing(
      files.flatMap((place) => ('path' in place ? place.path : [])),
      book.pages.flatMap(outputsOf),
    );
  return book;
}

/** The options that were given, or else those chosen in the folder's review page. */
export async function settle(workshop: Workshop, options: RestoreFilesOptions): Promise<PageOptions> {
  const saved = await readSettings(workshop.folder);
  const { as, lineHeight, changes, crops, again, strength = saved.strength, fill = saved.fill } = options;
  const { model = SHIPPED[options.look ?? saved.look ?? 'faithful'] } = options;
  const restorer = await workshop.load(model);
  const { look, engine } = restorer;
  if (options.look && options.look !== look)
    throw new TarmimError(`look: ${model} does not give the ${options.look} look`);
  options.onNotice?.(`Restoring with ${model} on ${engine}`);
  // The review page may be started from another folder.
  const lasting = model !== SHIPPED[look] && existsSync(model) ? resolve(model) : model;
  workshop.alias(lasting, restorer);
  return { look, models: { [look]: lasting }, as, lineHeight, changes, crops, again, strength, fill };
}

function bundleKind(out: string): Bundle | undefined {
  if (statSync(out, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  return BUNDLES.find((kind) => extname(out).toLowerCase() === `.${kind}`);
}

/** A bundle inside the folder that its pages were restored into is made from those, with the decisions made there. */
function pagesFolderOf(bundle: string, pages: PageSource[]): string {
  const home = dirname(bundle);
  const isThere = (page: PageSource): boolean => isSameSource(readRecord(home, idOf(page.stem))?.source, page);
  return pages.every(isThere) ? home : join(home, WORKING, 'bundles', basename(bundle));
}

/**
 * Restores lines, pages and books into the folder `out`, or into one file if `out` ends in `.zip` or `.pdf`.
 * A page that fails has an `error` in its result, and the others finish.
 */
export async function restoreFiles(
  inputs: readonly string[],
  out: string,
  options: RestoreFilesOptions = {},
): Promise<FileResult[]> {
  checkOptions(options);
  const isChosen = parsePages(options.pages ?? '1-');
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  const kind = bundleKind(out);
  const unfit = (['shard', 'crops', 'changes'] as const).find((name) => kind && options[name]);
  if (unfit) throw new TarmimError(`${unfit}: this needs an output folder, not ${out}`);
  if (kind) refuseReplacing(inputs, [out]);

  const { pages: all, failures } = await planBook(inputs, out, options.changes);
  const chosen = all.filter((_, i) => isChosen(i + 1));
  if (chosen.length === 0)
    throw new TarmimError(`pages: the inputs have ${all.length}, so ${options.pages} names none`);
  const pages = chosen.filter((_, i) => !shard || i % shard.count === shard.index - 1);
  const { device, threads, onNotice, onProgress } = options;
  const isQuickToLoad = (device ?? 'cpu') === 'cpu' && (!options.model || isModelName(options.model));
  const processes = isQuickToLoad ? crewSize(pages, threads ?? availableParallelism()) : 1;
  const workshop = new Workshop(kind ? pagesFolderOf(out, pages) : out, {
    device,
    threads: processes > 1 ? 1 : threads,
    onNotice,
  });
  try {
    const settled = await settle(workshop, options);
    const beside = kind && (await OutputFolder.open(dirname(out), 'restore'));
    // Now, and not after hours of restoring.
    await beside?.check(out);
    const finish = async (): Promise<void> => {
      if (!kind || !beside) return;
      const records = pages.flatMap(({ stem }) => readRecord(workshop.folder, idOf(stem)) ?? []);
      await beside.write(out, await bundleOf(kind, workshop.folder, records));
      if (workshop.folder !== dirname(out))
        await beside.write(`${out}.report.json`, reportOf(workshop.folder, records, failures));
    };
    const total = failures.length + pages.length;
    for (const [i, failure] of failures.entries()) onProgress?.(failure, i + 1, total);
    const results = await runBook(
      workshop,
      pages.map((source) => ({ source, options: settled })),
      {
        ...{ shard, processes, failures, onNotice, finish },
        onProgress: (result, done) => onProgress?.(result, failures.length + done, total),
      },
    );
    return [
      ...results.map((result) => (kind && result.outputs.length ? { ...result, outputs: [out] } : result)),
      ...failures,
    ];
  } finally {
    await workshop.shelf.close();
  }
}
