import PDFDocument from 'pdfkit';
import sharp from 'sharp';
import { VERSION } from '../base/files.ts';

/** Readers refuse a page of more than 200 inches, and a false DPI can claim that. */
const [DEFAULT_DPI, MAX_POINTS] = [300, 14_400];
/** JPEG's own limit. */
const MAX_SIDE = 65_500;

export interface PdfPage {
  path: string;
  /** Its entry in the bookmarks. */
  title: string;
}

/** A PDF to read, bound on the right, with each image as a JPEG at its own resolution. It is made a page at a time. */
export async function* pdfOf(pages: readonly PdfPage[], subject: string): AsyncGenerator<Buffer> {
  // No date, so that the same book gives the same bytes.
  const info = { Creator: `Tarmim ${VERSION}`, Subject: subject, CreationDate: new Date(0) };
  const document = new PDFDocument({ autoFirstPage: false, info, font: '' });
  (document as unknown as { _root: { data: Record<string, object> } })._root.data.ViewerPreferences = document.ref({
    Direction: 'R2L',
  });
  for (const { path, title } of pages) {
    const image = sharp(path, { limitInputPixels: false });
    const { density = DEFAULT_DPI, channels } = await image.metadata();
    const { data, info: size } = await image
      .flatten({ background: 'white' })
      .resize(MAX_SIDE, MAX_SIDE, { fit: 'inside', withoutEnlargement: true })
      .toColourspace(channels < 3 ? 'b-w' : 'srgb')
      .jpeg({ quality: 88, chromaSubsampling: '4:4:4' })
      .toBuffer({ resolveWithObject: true });
    const scale = Math.min(72 / (density > 72 ? density : DEFAULT_DPI), MAX_POINTS / Math.max(size.width, size.height));
    const [width, height] = [size.width * scale, size.height * scale];
    document.addPage({ size: [width, height], margin: 0 }).image(data, 0, 0, { width, height });
    document.outline.addItem(title);
    for (let chunk = document.read(); chunk; chunk = document.read()) yield chunk as Buffer;
  }
  document.end();
  yield* document as AsyncIterable<Buffer>;
}
