import type { Raster } from '../image/raster.ts';
import type { Card } from '../nets/model-file.ts';

/** Anything that turns line images into text. */
export interface Reader {
  name: string;
  /** What it was trained on, where that is known. */
  card?: Card;
  /** Tells whether it was a restorer's critic. */
  digest?: string;
  /** Takes RGB lines of any size, and returns their texts in logical order. */
  read(lines: readonly Raster[]): Promise<string[]>;
}
