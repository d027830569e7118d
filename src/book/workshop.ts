import { naming } from '../base/errors.ts';
import { sha256, VERSION } from '../base/files.ts';
import { pageLines, parseLayout } from '../formats/layout.ts';
import type { Layout } from '../formats/layout-types.ts';
import type { OutputFolder } from '../formats/output-folder.ts';
import { decodePicture } from '../formats/picture.ts';
import type { DecodeOptions } from '../formats/picture-types.ts';
import { toRgb } from '../image/raster.ts';
import { SHIPPED } from '../restore/looks.ts';
import type { Decoded } from '../restore/outcome.ts';
import type { Proposal } from '../restore/propose.ts';
import { type ModelOptions, Restorer } from '../restore/restorer.ts';
import { encodeProposal, readProposal } from './proposal-file.ts';
import { idOf, type PageOptions, type PageTask, workingPath } from './records.ts';
import { type OpenedFile, Shelf } from './shelf.ts';

export type EngineChoice = Pick<ModelOptions, 'device' | 'threads' | 'onNotice'>;

/** A page's files, read but not decoded. */
export interface Gathered extends PageTask, OpenedFile {
  restorer: Restorer;
  xmls: string[];
  layout?: Layout;
  /** Changes with anything that the network's proposal depends on. */
  key: string;
}

export function keyOf(...parts: unknown[]): string {
  return sha256(JSON.stringify(parts)).slice(0, 32);
}

/** The steps from a page's source to the network's proposal for it, which a book run and the review page share. */
export class Workshop {
  readonly shelf: Shelf;
  private readonly restorers = new Map<string, Promise<Restorer>>();
  readonly folder: string;
  private readonly engine: EngineChoice;

  constructor(folder: string, engine: EngineChoice = {}) {
    this.folder = folder;
    this.engine = engine;
    this.shelf = new Shelf(workingPath(folder, 'iiif'));
  }

  /** Each model is loaded once. */
  load(model: string): Promise<Restorer> {
    return this.restorers.getOrInsertComputed(model, () => Restorer.load({ ...this.engine, model }));
  }

  /** Lets a model that was loaded by one name be found by another. */
  alias(model: string, restorer: Restorer): void {
    this.restorers.set(model, Promise.resolve(restorer));
  }

  private restorerFor({ look, models }: PageOptions): Promise<Restorer> {
    return this.load(models?.[look] ?? SHIPPED[look]);
  }

  async gather({ source, options }: PageTask): Promise<Gathered> {
    const opened = await this.shelf.open(source.place, source.page !== undefined);
    const xmls = await Promise.all(
      source.layouts.map(({ input, place }) => naming(input, () => this.shelf.xml(place))),
    );
    const layout = xmls.length ? await naming(source.layouts[0].input, async () => parseLayout(xmls[0])) : undefined;
    const restorer = await this.restorerFor(options);
    const geometry = layout && [
      layout.width,
      layout.height,
      layout.lines.map(({ polygon, baseline }) => [polygon, baseline]),
    ];
    const key = keyOf(VERSION, restorer.name, opened.hash, source.page, geometry, options.as, options.lineHeight);
    return { source, options, ...opened, restorer, xmls, layout, key };
  }

  async decode({ file, source, layout }: Gathered, admit?: DecodeOptions['admit']): Promise<Decoded> {
    const picture = await decodePicture(file, { page: source.page, fit: layout, admit });
    const scan = toRgb(picture.pixels);
    return { picture, scan, listed: layout ? pageLines(layout, scan) : [] };
  }

  private proposalPath({ source, restorer }: Gathered): string {
    return workingPath(this.folder, 'proposals', `${idOf(source.stem)}.${restorer.look}`);
  }

  /** What the network said of the page before, if it still holds. */
  recall(page: Gathered, { scan }: Decoded): Promise<Proposal | undefined> {
    return readProposal(this.proposalPath(page), page.key, scan);
  }

  /** Stores what the network says of a page. A line is quicker to restore again than to store. */
  async remember(page: Gathered, proposal: Proposal, folder: OutputFolder): Promise<void> {
    if (proposal.kind === 'page')
      await folder.writeWorking(this.proposalPath(page), await encodeProposal(page.key, proposal));
  }
}
