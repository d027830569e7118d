import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import { type Box, blankRaster, crop, type Raster } from '../image/raster.js';

/** Where one image lies in a store's file. */
export interface Sheet {
  offset: number;
  width: number;
  height: number;
  channels: number;
}

/** Decoded images in one file, so that any number of threads share them through the page cache. */
export class PixelStore {
  private readonly descriptor: number;
  private size = 0;

  constructor(path: string, mode: 'r' | 'w+') {
    this.descriptor = openSync(path, mode);
  }

  add({ width, height, channels, data }: Raster): Sheet {
    const offset = this.size;
    for (let done = 0; done < data.length; ) done += writeSync(this.descriptor, data, done);
    this.size += data.length;
    return { offset, width, height, channels };
  }

  /** `box` must lie inside the sheet; without one, the whole sheet. */
  read(sheet: Sheet, box?: Box): Raster {
    const rows = blankRaster(sheet.width, box?.height ?? sheet.height, sheet.channels);
    readSync(
      this.descriptor,
      rows.data,
      0,
      rows.data.length,
      sheet.offset + (box?.top ?? 0) * sheet.width * sheet.channels,
    );
    return box ? crop(rows, { ...box, top: 0 }) : rows;
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
