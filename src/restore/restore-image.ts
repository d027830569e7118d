import { type Raster, type Samples, toRgb } from '../image/raster.ts';
import type { Predictor } from './predictor.ts';
import { propose, type ScaleOptions } from './propose.ts';
import { render } from './render.ts';

export interface Restoration<Data extends Samples> {
  restored: Raster<Data>;
  /** At the working scale: where whatever was drawn is conjecture. */
  lost: Raster;
}

/** Restores pixels that come with no file or layout, as one line unless told otherwise. */
export async function restoreImage<Data extends Samples>(
  predictor: Predictor,
  scan: Raster<Data>,
  options: ScaleOptions = { as: 'lines' },
): Promise<Restoration<Data>> {
  const proposal = await propose(predictor, toRgb(scan), [], options);
  return { restored: render(scan, proposal), lost: proposal.lost };
}
