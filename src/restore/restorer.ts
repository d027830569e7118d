import { expectRange, TarmimError } from '../base/errors.js';
import { openRunner } from '../engine/open-runner.js';
import { decodePicture, encodePicture, encodePng, type Picture } from '../formats/picture.js';
import { estimateLineHeight, looksLikeLine } from '../image/line-height.js';
import { blankRaster, type Raster, type Samples, toRgb } from '../image/raster.js';
import { isReader } from '../nets/architecture.js';
import type { Card } from '../nets/model-file.js';
import { changeMap } from './change-map.js';
import { openModel } from './open-model.js';
import { Predictor } from './predictor.js';
import { type Restoration, restoreImage } from './restore-image.js';

export interface ModelOptions {
  /** A shipped model's name, a weight file, a training folder or `hf:owner/repo/file`; `compact` by default. */
  model?: string;
  /** `cpu` (the default) runs on ONNX Runtime; `cuda` and `mps` run on libtorch. */
  device?: string;
  threads?: number;
  /** Is told how a checkpoint that does not describe itself was read. */
  onNotice?: (notice: string) => void;
}

export interface RestoreOptions {
  /** From 0, which changes nothing, to 1, the default. */
  strength?: number;
  /** Also make a map of the changes. */
  changes?: boolean;
}

export interface Restored {
  /** The restored file's bytes, at the input's own size, depth and colour. */
  image: Buffer;
  /** TIFF for a TIFF, else PNG. */
  format: Picture['output'];
  /** A PNG, if it was asked for. */
  changes?: Buffer;
}

export async function loadPredictor(options: ModelOptions = {}): Promise<{ card: Card; predictor: Predictor }> {
  const { model = 'compact', device = 'cpu', threads } = options;
  const { card, weights } = await openModel(model, options.onNotice);
  if (isReader(card.architecture)) throw new TarmimError(`model: expected a restorer, but ${model} is a reader`);
  const predictor = await Predictor.open(card.architecture, (forward, outputs) =>
    openRunner(forward, weights, outputs, { device, threads }),
  );
  return { card, predictor };
}

/** A model that is loaded once, to restore any number of images. */
export class Restorer {
  private constructor(
    readonly card: Card,
    private readonly predictor: Predictor,
  ) {}

  static async load(options: ModelOptions = {}): Promise<Restorer> {
    const { card, predictor } = await loadPredictor(options);
    return new Restorer(card, predictor);
  }

  /** The engine's name and version. */
  get engine(): string {
    return this.predictor.engine;
  }

  private async restorePixels(pixels: Raster<Samples>, strength: number): Promise<Restoration<Samples>> {
    if (looksLikeLine(pixels)) return restoreImage(this.predictor, pixels, strength);
    // On a page the model would take gold, paintings and the leaf's own edge for stains.
    if (estimateLineHeight(toRgb(pixels))) {
      throw new TarmimError(
        `expected one line of writing, got a page of ${pixels.width} × ${pixels.height}: cut it into lines first`,
      );
    }
    // A blank leaf, a spine or a colour chart.
    return { restored: pixels, lost: blankRaster(1, 1, 1) };
  }

  /** Takes the bytes of a PNG, JPEG, TIFF or WebP file. */
  async restore(file: Uint8Array, { strength = 1, changes = false }: RestoreOptions = {}): Promise<Restored> {
    expectRange('strength', strength, 0, 1);
    const picture = await decodePicture(file);
    const { restored, lost } = await this.restorePixels(picture.pixels, strength);
    return {
      image: await encodePicture({ ...picture, pixels: restored }),
      format: picture.output,
      changes: changes ? await encodePng(changeMap(toRgb(picture.pixels), toRgb(restored), lost)) : undefined,
    };
  }
}

let shipped: Promise<Restorer> | undefined;

/** Restores one image file's bytes with the shipped model, which is loaded on the first call. */
export async function restore(file: Uint8Array, options?: RestoreOptions): Promise<Restored> {
  shipped ??= Restorer.load();
  return (await shipped).restore(file, options);
}
