import { blankRaster, type Raster } from './raster.ts';

/** Fills `result` from the source's pixel `first`, taking the steps `across` for each column and `down` for each row. */
function walked({ channels, data }: Raster, result: Raster, first: number, across: number, down: number): Raster {
  for (let y = 0, at = 0; y < result.height; y++)
    for (let x = 0, from = first + y * down; x < result.width; x++, from += across)
      for (let c = 0; c < channels; c++) result.data[at++] = data[from * channels + c];
  return result;
}

/** Turned clockwise by `turns` right angles, from 1 to 3. */
export function quarterTurned(image: Raster, turns: number): Raster {
  const { width, height, channels } = image;
  if (turns === 2) return walked(image, blankRaster(width, height, channels), height * width - 1, -1, -width);
  const result = blankRaster(height, width, channels);
  return turns === 1
    ? walked(image, result, (height - 1) * width, -width, 1)
    : walked(image, result, width - 1, width, -1);
}

/** Left and right swapped. */
export function mirrored(image: Raster): Raster {
  const { width, height, channels } = image;
  return walked(image, blankRaster(width, height, channels), width - 1, -1, width);
}
