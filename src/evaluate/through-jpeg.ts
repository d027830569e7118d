import { mapInOrder } from '../base/concurrency.ts';
import { insidePadding } from '../image/padding.ts';
import { paintOutside } from '../image/polygon.ts';
import { copyOf, paste, type Raster } from '../image/raster.ts';
import { throughJpegFile } from '../image/resize.ts';
import type { Reader } from '../readers/reader.ts';

const QUALITY = 75;

async function disturbed(line: Raster): Promise<Raster> {
  const shifted = copyOf(line);
  paste(shifted, line, 1, 1);
  const result = await throughJpegFile(shifted, QUALITY);
  // A polygon's outside is added when a line is cut, after its page was saved.
  const inside = insidePadding(shifted);
  if (inside) paintOutside(result, inside, 255);
  return result;
}

/** The reader, behind a one-pixel shift and a JPEG, which a pattern that only a network sees would not survive. */
export function throughJpeg(reader: Reader): Reader {
  return { ...reader, read: async (lines) => reader.read(await mapInOrder(lines, 4, disturbed)) };
}
