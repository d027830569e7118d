import type { Raster, Samples, Size } from '../image/raster.ts';

/** A file's bytes, or its path where it is too large to hold. */
export type PictureFile = Uint8Array | string;

/** An image file's pixels, upright, at their own depth, and what an output must keep of the file. */
export interface Picture {
  pixels: Raster<Samples>;
  /** The format of a result made from it. */
  output: 'png' | 'tiff';
  dpi?: number;
  /** The colour profile that the pixels are still in. */
  profile?: Uint8Array;
  /** Where the profile can be read again, which a TIFF needs. */
  origin?: { file: PictureFile; options: DecodeOptions };
  /** Whether the file says that it is a restoration. */
  restoration?: boolean;
}

export interface DecodeOptions {
  /** From 1. A file of several pages is refused without it. */
  page?: number;
  /** The page's size by its layout. If only the unturned pixels fit it, the orientation tag is not applied. */
  fit?: Size;
  /** Is awaited once the size is known, before the pixels take any memory. */
  admit?: (pixels: number) => Promise<void>;
}
