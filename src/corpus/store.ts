import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import { type Box, blankRaster, crop, paste, type Raster, wholeOf } from '../image/raster.ts';

/** Where one image lies in a store's file. */
export interface Sheet {
  offset: number;
  width: number;
  height: number;
  channels: number;
}

/** An image is stored as bands of this width, one after another, so that a window costs its own size and not its rows'. */
const BAND = 256;

/** Decoded images in one file, so that any number of threads share them through the page cache. */
export class PixelStore {
  private readonly descriptor: number;
  private size = 0;
  private buffer = new Uint8Array();

  constructor(path: string, mode: 'r' | 'w+') {
    this.descriptor = openSync(path, mode);
  }

  add(image: Raster): Sheet {
    const { width, height, channels } = image;
    const offset = this.size;
    for (let left = 0; left < width; left += BAND) {
      const { data } = crop(image, { left, top: 0, width: Math.min(BAND, width - left), height });
      for (let done = 0; done < data.length;) done += writeSync(this.descriptor, data, done);
      this.size += data.length;
    }
    return { offset, width, height, channels };
  }

  /** `box` must lie inside the sheet. */
  read(sheet: Sheet, box: Box = wholeOf(sheet)): Raster {
    const { channels } = sheet;
    const part = blankRaster(box.width, box.height, channels);
    if (this.buffer.length < BAND * box.height * channels) this.buffer = new Uint8Array(BAND * box.height * channels);
    for (let left = box.left - (box.left % BAND); left < box.left + box.width; left += BAND) {
      const width = Math.min(BAND, sheet.width - left);
      const start = sheet.offset + (left * sheet.height + box.top * width) * channels;
      readSync(this.descriptor, this.buffer, 0, width * box.height * channels, start);
      paste(part, { width, height: box.height, channels, data: this.buffer }, left - box.left, 0);
    }
    return part;
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
