import { roundUp } from '../base/numbers.ts';
import type { Forward, Runner } from '../engine/ops.ts';
import { STRIP_WIDTH } from '../image/pillow-resize.ts';
import { copyPlanes, evenField, type PaperField, toPlanes } from '../image/planes.ts';
import { type Box, blankRaster, copyOf, paste, type Raster, WHITE } from '../image/raster.ts';
import { type RestorerArchitecture, restorerNetwork } from '../nets/architecture.ts';
import { READING_PAPER } from '../nets/reading.ts';
import { tilesOver } from './tiles.ts';

export type RestorerOutput = 'restored' | 'lost';

/** What the network makes of an RGB image at the working scale. */
export interface Prediction {
  restored: Raster;
  /** 255 where the model finds that nothing is left of the writing. A published model cannot tell. */
  lost: Raster;
}

/** What is known of an image: its paper, and of a page the part that is wanted, as a mask of its size. */
export interface Guide {
  paper: PaperField;
  wanted?: Raster;
  /** The grey level around a polygon crop. It goes on past the edge; mirrored there, it would pass for a tear. */
  padding?: number;
}

/** The most pixels of a tile without its halo. A line, however long, is one row of tiles. */
const TILE = { width: 1792, height: 1280 };
/** A stroke is called conjecture from a probability of about one quarter: a wrong alarm costs less than a missed one. */
const LOST_LOGIT = -1;

/** Runs a restorer on images of any size. Tiles have a halo as wide as the network's reach, so they leave no seam. */
export class Predictor {
  /** The published generator sees a line on a black strip, and has no gate. */
  readonly published: boolean;
  readonly reading: boolean;
  private readonly multiple: number;
  private readonly halo: number;
  private readonly runner: Runner<RestorerOutput>;
  private readonly tile: typeof TILE;

  constructor(
    runner: Runner<RestorerOutput>,
    architecture: RestorerArchitecture,
    tile = architecture.kind === 'unet' ? { width: 1536, height: 256 } : TILE,
  ) {
    this.runner = runner;
    this.tile = tile;
    const { multiple, reach } = restorerNetwork(architecture);
    this.published = architecture.kind === 'unet';
    this.reading = architecture.kind === 'reading';
    this.multiple = multiple;
    this.halo = roundUp(reach, multiple);
  }

  static async open(
    architecture: RestorerArchitecture,
    load: (
      forward: Forward<RestorerOutput>,
      outputs: RestorerOutput[],
    ) => Runner<RestorerOutput> | Promise<Runner<RestorerOutput>>,
  ): Promise<Predictor> {
    const forward = restorerNetwork(architecture).forward as Forward<RestorerOutput>;
    return new Predictor(
      await load(forward, architecture.kind === 'unet' ? ['restored'] : ['restored', 'lost']),
      architecture,
    );
  }

  get engine(): string {
    return this.runner.engine;
  }

  /** With no mask of what is wanted, the image is one line. With one, tiles outside it come back as they are. */
  async predict(image: Raster, guide: Guide): Promise<Prediction> {
    const { width, height } = image;
    const { halo, multiple } = this;
    const onStrip = this.published && !guide.wanted;
    // Of the black strip, only the part within reach of the line can matter.
    const paddedWidth = roundUp(onStrip ? Math.max(width, Math.min(STRIP_WIDTH, width + halo)) : width, multiple);
    const paddedHeight = roundUp(height, multiple);
    const padding = onStrip ? 0 : guide.padding;
    const source = padding === undefined ? image : blankRaster(paddedWidth, height, 3, padding);
    if (source !== image) paste(source, image, 0, 0);
    const paper = this.published ? evenField(WHITE) : guide.paper;
    const prediction = { restored: copyOf(image), lost: blankRaster(width, height, 1) };
    // An image that needs no more memory than a tile with its halo is spared the halos.
    const fits = width * height <= (this.tile.width + 2 * halo) * (this.tile.height + 2 * halo);
    for (const core of tilesOver(image, fits ? image : this.tile, multiple, guide.wanted)) {
      const [left, top] = [Math.max(0, core.left - halo), Math.max(0, core.top - halo)];
      const window = {
        left,
        top,
        width: Math.min(paddedWidth, roundUp(core.left + core.width, multiple) + halo) - left,
        height: Math.min(paddedHeight, roundUp(core.top + core.height, multiple) + halo) - top,
      };
      const { restored, lost } = await this.runner.run(toPlanes(source, window, paper));
      copyPlanes(restored.data, window, core, prediction.restored, this.reading ? evenField(READING_PAPER) : paper);
      if (lost) markLost(lost.data, window, core, prediction.lost);
    }
    return prediction;
  }
}

function markLost(logits: Float32Array, window: Box, core: Box, { width, data }: Raster): void {
  for (let y = core.top; y < core.top + core.height; y++) {
    const first = (y - window.top) * window.width + core.left - window.left;
    markRow(logits, first, data, y * width + core.left, core.width);
  }
}

function markRow(logits: Float32Array, first: number, lost: Uint8Array, start: number, length: number): void {
  for (let x = 0; x < length; x++) if (logits[first + x] > LOST_LOGIT) lost[start + x] = 255;
}
