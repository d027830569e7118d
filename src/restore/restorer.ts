import { expectOneOf, expectRange, TarmimError } from '../base/errors.ts';
import { sha256 } from '../base/files.ts';
import { openRunner } from '../engine/open-runner.ts';
import { type PageLine, pageLines, parseLayout } from '../formats/layout.ts';
import { decodePicture } from '../formats/picture.ts';
import type { Picture } from '../formats/picture-types.ts';
import { type Provenance, xmpOf } from '../formats/provenance.ts';
import { type Raster, toRgb } from '../image/raster.ts';
import { isReader } from '../nets/architecture.ts';
import { type Card, digestOf, IN_8_BITS, rangesOf } from '../nets/model-file.ts';
import { LOOKS, type Look, SHIPPED } from './looks.ts';
import { openModel } from './open-model.ts';
import { outcomeOf } from './outcome.ts';
import type { PageReport } from './page-report.ts';
import { Predictor } from './predictor.ts';
import { KINDS, type Proposal, propose, type ScaleOptions } from './propose.ts';
import type { Choices } from './render.ts';

export interface ModelOptions {
  /** A shipped model's name, a weight file, a training folder or `hf:owner/repo/file`; by default the look's shipped one. */
  model?: string;
  /** `faithful` (the default) changes only what is damaged; `reading` makes an even copy for reading and recognition. */
  look?: Look;
  /** `cpu` (the default), `cuda`, `cuda:N` or `mps`. */
  device?: string;
  threads?: number;
  /** Is told how a checkpoint that does not describe itself was read. */
  onNotice?: (notice: string) => void;
}

export interface RestoreOptions extends ScaleOptions, Pick<Choices, 'strength' | 'fill'> {
  /** Also make a map of the changes. */
  changes?: boolean;
  /** Restore a file even if it says that it is a restoration. */
  again?: boolean;
}

export interface RestoreOneOptions extends RestoreOptions {
  /** The page's ALTO or PAGE XML. */
  xml?: string;
  /** Which page of a PDF or a TIFF of several, from 1. */
  page?: number;
}

export interface Restored {
  /** The restored file's bytes, at the input's own size, depth and colour. */
  image: Buffer;
  /** TIFF for a TIFF, else PNG. */
  format: Picture['output'];
  /** A PNG, if it was asked for. */
  changes?: Buffer;
  report: PageReport;
}

export const ALREADY_RESTORED =
  'it says that it is a restoration, and is not restored twice unless you ask with --again';

export function checkOptions({ strength = 1, as, lineHeight, look }: RestoreOptions & ModelOptions): void {
  expectRange('strength', strength, 0, 1);
  if (lineHeight !== undefined) expectRange('lineHeight', lineHeight, 8, 20_000);
  expectOneOf('as', as, KINDS);
  expectOneOf('look', look, LOOKS);
}

export async function loadPredictor(
  options: ModelOptions = {},
): Promise<{ card: Card; digest: string; kind: string; predictor: Predictor }> {
  const { look, model = SHIPPED[look ?? 'faithful'], device = 'cpu', threads } = options;
  const { card, weights } = await openModel(model, options.onNotice);
  if (isReader(card.architecture)) throw new TarmimError(`model: expected a restorer, but ${model} is a reader`);
  if (look && (look === 'reading') !== (card.architecture.kind === 'reading'))
    throw new TarmimError(`look: ${model} does not give the ${look} look`);
  const ranges = device === 'cpu' ? await rangesOf(model) : undefined;
  const predictor = await Predictor.open(card.architecture, (forward, outputs) =>
    openRunner(forward, weights, outputs, { device, threads }, ranges),
  );
  return { card, digest: digestOf(weights), kind: card.architecture.kind + (ranges ? IN_8_BITS : ''), predictor };
}

/** A model that is loaded once, to restore any number of images. */
export class Restorer {
  readonly card: Card;
  /** Its kind and the digest of its weights, as outputs name it. */
  readonly name: string;
  private readonly predictor: Predictor;

  private constructor(card: Card, name: string, predictor: Predictor) {
    this.card = card;
    this.name = name;
    this.predictor = predictor;
  }

  static async load(options: ModelOptions = {}): Promise<Restorer> {
    checkOptions({ look: options.look });
    const { card, digest, kind, predictor } = await loadPredictor(options);
    return new Restorer(card, `${kind} ${digest}`, predictor);
  }

  /** The engine's name and version. */
  get engine(): string {
    return this.predictor.engine;
  }

  get look(): Look {
    return this.predictor.reading ? 'reading' : 'faithful';
  }

  /** @internal */
  propose(scan: Raster, lines: PageLine[], options: ScaleOptions): Promise<Proposal> {
    return propose(
      this.predictor,
      scan,
      lines.flatMap(({ polygon }) => (polygon ? [polygon] : [])),
      options,
    );
  }

  /** @internal */
  provenance(source: string, page: number | undefined, { strength = 1, fill = true }: Choices): Provenance {
    return { model: this.name, look: this.look, strength, fill, source, page };
  }

  /** Takes the bytes of a line or a page: a PNG, JPEG, WebP, TIFF, JPEG 2000 or scanned PDF file. */
  async restore(file: Uint8Array, options: RestoreOneOptions = {}): Promise<Restored> {
    checkOptions(options);
    const { model, look = this.look } = options as ModelOptions;
    if (model !== undefined || look !== this.look)
      throw new TarmimError(
        `${model === undefined ? 'look' : 'model'}: use Restorer.load to choose it; it is not set for each image`,
      );
    const { xml, page, strength, fill } = options;
    const layout = xml === undefined ? undefined : parseLayout(xml.replace(/^\ufeff/, ''));
    if (xml !== undefined && !layout) throw new TarmimError('xml: expected ALTO or PAGE');
    const picture = await decodePicture(file, { page, fit: layout });
    if (picture.restoration && !options.again)
      throw new TarmimError(ALREADY_RESTORED.replace('--again', 'again: true'));
    const scan = toRgb(picture.pixels);
    const listed = layout ? pageLines(layout, scan) : [];
    const proposal = await this.propose(scan, listed, options);
    const choices = { strength, fill };
    const xmp = xmpOf(this.provenance(sha256(file), page, choices));
    const { image, changes, report } = outcomeOf({ picture, scan, listed }, proposal, choices, xmp);
    return {
      image: (await image) as Buffer,
      format: picture.output,
      changes: options.changes ? await changes() : undefined,
      report,
    };
  }
}

const shipped: Partial<Record<Look, Promise<Restorer>>> = {};

/** Restores one image file's bytes with the look's shipped model, which is loaded on the first call. */
export async function restore(file: Uint8Array, options: RestoreOneOptions & { look?: Look } = {}): Promise<Restored> {
  checkOptions(options);
  const { look = 'faithful' } = options;
  shipped[look] ??= Restorer.load({ look });
  return (await shipped[look]).restore(file, options);
}
