import type { IiifImage } from '../formats/iiif-manifest.ts';

/** A file on disk by its absolute path, or an entry of the ZIP file there. */
export interface FilePlace {
  path: string;
  entry?: string;
}

export type Place = FilePlace | { iiif: IiifImage };

/** A file among the inputs. */
export interface Found<Where extends Place = Place> {
  /** As messages and results name it. */
  input: string;
  /** Its path from the folder or the archive that was given, or its bare name. */
  name: string;
  place: Where;
}

/** One page or line to restore. It is plain data, and its record keeps it, so that the review page can open it again. */
export interface PageSource extends Found {
  /** From 1, where the file has several. */
  page?: number;
  /** Its ALTO and PAGE files. The first gives the lines. */
  layouts: Found<FilePlace>[];
  /** The results' path in the output folder, without an ending. */
  stem: string;
  /** Pages are bound in the order of this. */
  order: string;
}
