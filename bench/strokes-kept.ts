import { mean } from '../src/base/numbers.ts';
import { evenField } from '../src/image/planes.ts';
import type { Colour, Raster } from '../src/image/raster.ts';
import { READING_PAPER } from '../src/nets/reading.ts';
import type { Predictor } from '../src/restore/predictor.ts';

/** The share of the strokes' cores that the network leaves at least 40% as dark. `contrast` is the share of the light that they take. */
export async function strokesKept(
  predictor: Predictor,
  image: Raster,
  paper: Colour,
  contrast: number,
  stretch = 1,
): Promise<number> {
  const { data } = (await predictor.predict(image, { paper: evenField(paper, stretch) })).restored;
  const ink = (predictor.reading ? READING_PAPER : paper)[1] * (1 - 0.4 * contrast);
  const cores = [...data.keys()].filter((at) => at % 3 === 1 && image.data[at] < paper[1] * (1 - 0.6 * contrast));
  return mean(cores.map((at) => Number(data[at] < ink)));
}
