import { roundUp } from '../base/numbers.js';
import type { Forward, Runner } from '../engine/ops.js';
import { paperUnit } from '../image/levels.js';
import { STRIP_WIDTH } from '../image/pillow-resize.js';
import { type Box, blankRaster, clamped, crop, type Raster, toPlanes, WHITE } from '../image/raster.js';
import { type RestorerArchitecture, restorerNetwork } from '../nets/architecture.js';
import { READING_PAPER } from '../nets/reading.js';

export type RestorerOutput = 'restored' | 'lost';

/** What the network makes of an RGB image at the working scale. */
export interface Prediction {
  restored: Raster;
  /** 255 where the model finds that nothing is left of the writing. A published model cannot tell. */
  lost: Raster;
}

/** Pixels of a tile without its halo. A line, however long, is one row of tiles. */
const TILE = { width: 1536, height: 512 };

/** Runs a restorer on images of any size. Tiles have a halo as wide as the network's reach, so they leave no seam. */
export class Predictor {
  /** The published generator sees a line on a black strip, and has no gate. */
  readonly published: boolean;
  readonly reading: boolean;
  private readonly multiple: number;
  private readonly halo: number;

  constructor(
    private readonly runner: Runner<RestorerOutput>,
    architecture: RestorerArchitecture,
    private readonly tile = TILE,
  ) {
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

  async predict(image: Raster): Promise<Prediction> {
    const { width, height } = image;
    const { tile, halo, multiple } = this;
    // Of the black strip, only the part within reach of the line can matter.
    const paddedWidth = roundUp(
      this.published ? Math.max(width, Math.min(STRIP_WIDTH, width + halo)) : width,
      multiple,
    );
    const paddedHeight = roundUp(height, multiple);
    const source = this.published ? crop(image, { left: 0, top: 0, width: paddedWidth, height }) : image;
    // Measured once for the whole image, so that tiles agree.
    const unit = this.published ? WHITE : paperUnit(image);
    const prediction = { restored: blankRaster(width, height, 3), lost: blankRaster(width, height, 1) };
    const [across, down] = Number.isFinite(halo) ? [tile.width, tile.height] : [width, height];
    for (let top = 0; top < height; top += down) {
      for (let left = 0; left < width; left += across) {
        const core = { left, top, width: Math.min(across, width - left), height: Math.min(down, height - top) };
        const [x, y] = [Math.max(0, left - halo), Math.max(0, top - halo)];
        const window = {
          left: x,
          top: y,
          width: Math.min(paddedWidth, left + across + halo) - x,
          height: Math.min(paddedHeight, top + down + halo) - y,
        };
        const { restored, lost } = await this.runner.run(toPlanes(source, window, unit));
        copyPlanes(restored.data, window, core, prediction.restored, this.reading ? READING_PAPER : unit);
        // A logit above 0 is a probability above one half.
        if (lost)
          copyPlanes(
            lost.data.map((logit) => (logit > 0 ? 1 : 0)),
            window,
            core,
            prediction.lost,
          );
      }
    }
    return prediction;
  }
}

/** Writes the part `core` of the planes that cover `window` into the same place of `target`. */
export function copyPlanes(planes: Float32Array, window: Box, core: Box, target: Raster, unit = WHITE): void {
  const { channels } = target;
  const pixels = clamped(target.data);
  for (let c = 0; c < channels; c++) {
    for (let y = core.top; y < core.top + core.height; y++) {
      const from = (c * window.height + y - window.top) * window.width + core.left - window.left;
      const to = (y * target.width + core.left) * channels + c;
      for (let x = 0; x < core.width; x++) pixels[to + x * channels] = unit[c] * planes[from + x];
    }
  }
}
