import { TarmimError } from '../base/errors.ts';
import type { PageRecord } from '../book/records.ts';
import { keyOf, type Workshop } from '../book/workshop.ts';
import type { PageLine } from '../formats/layout.ts';
import type { OutputFolder } from '../formats/output-folder.ts';
import type { Provenance } from '../formats/provenance.ts';
import type { Raster } from '../image/raster.ts';
import { changeOverlay } from '../restore/change-map.ts';
import type { Look } from '../restore/looks.ts';
import { linesOf, reportPage } from '../restore/page-report.ts';
import type { Proposal } from '../restore/propose.ts';
import { type Choices, render, renderWorking } from '../restore/render.ts';
import { stampOf } from './catalogue.ts';
import type { Layer, LineDetail } from './protocol.ts';

/** The page in view and its two neighbours, and one in the other look; fewer if they are huge. */
const [MAX_VIEWS, MAX_PIXELS] = [4, 150e6];
const MAX_VARIANTS = 6;

/** Keeps the `limit` values that were last asked for. */
function recall<T>(cache: Map<string, T>, key: string, limit: number, make: () => T): T {
  const value = cache.get(key) ?? make();
  cache.delete(key);
  cache.set(key, value);
  for (const old of [...cache.keys()].slice(0, -limit)) cache.delete(old);
  return value;
}

/** One page in one look, in memory. Every picture of it is made from the stored proposal, with no network. */
export class PageView {
  private readonly variants = new Map<string, Raster>();
  readonly scan: Raster;
  readonly proposal: Proposal;
  readonly lines: PageLine[];
  readonly provenance: (choices: Choices) => Provenance;

  constructor(scan: Raster, proposal: Proposal, lines: PageLine[], provenance: (choices: Choices) => Provenance) {
    this.scan = scan;
    this.proposal = proposal;
    this.lines = lines;
    this.provenance = provenance;
  }

  /** At the working scale if that is at least `width` pixels wide, which is far quicker; else at the scan's own. */
  layer(layer: Layer, choices: Choices, width: number): Raster {
    const { scan, proposal } = this;
    const working =
      proposal.kind === 'page' && (layer === 'changes' || (width <= proposal.before.width && width < scan.width));
    const before = working ? proposal.before : scan;
    if (layer === 'before') return before;
    return recall(this.variants, keyOf(layer, choices, working), MAX_VARIANTS, () => {
      if (layer === 'changes') return changeOverlay(before, this.layer('after', choices, 0), proposal);
      return working ? renderWorking(scan, proposal, choices) : render(scan, proposal, choices);
    });
  }

  /** What the model proposes for each line, whatever has been decided of it. */
  details(fill: boolean): LineDetail[] {
    const { scan, proposal, lines } = this;
    const report = reportPage(scan, proposal, renderWorking(scan, proposal, { fill }), lines);
    return report.lines.flatMap(({ id, text, inkAdded = 0, inkRemoved = 0, conjecture = 0 }, i) => {
      const outline = lines[i].polygon;
      return outline ? [{ id, text, outline, inkAdded, inkRemoved, conjecture }] : [];
    });
  }
}

export class PageViews {
  private readonly views = new Map<string, Promise<PageView>>();
  private readonly workshop: Workshop;
  private readonly folder: OutputFolder;

  constructor(workshop: Workshop, folder: OutputFolder) {
    this.workshop = workshop;
    this.folder = folder;
  }

  get(record: PageRecord, look: Look): Promise<PageView> {
    const { width = 1, height = 1 } = record.report ?? {};
    const key = keyOf(record.source, stampOf(record), look);
    const limit = Math.max(1, Math.min(MAX_VIEWS, Math.floor(MAX_PIXELS / (width * height))));
    const view = recall(this.views, key, limit, () => this.open(record, look));
    view.catch(() => this.views.delete(key));
    return view;
  }

  private async open({ source, options, provenance }: PageRecord, look: Look): Promise<PageView> {
    const { workshop } = this;
    const page = await workshop.gather({ source, options: { ...options, look } });
    // Only the very file that was restored is ever shown.
    if (page.hash !== provenance?.source)
      throw new TarmimError(`${source.input} has changed since it was restored: restore it again`);
    const decoded = await workshop.decode(page);
    const recalled = await workshop.recall(page, decoded);
    const proposal = recalled ?? (await page.restorer.propose(decoded.scan, decoded.listed, page.options));
    if (!recalled) await workshop.remember(page, proposal, this.folder);
    const { restorer, hash } = page;
    return new PageView(decoded.scan, proposal, linesOf(proposal, decoded.listed), (choices) =>
      restorer.provenance(hash, source.page, choices),
    );
  }
}
