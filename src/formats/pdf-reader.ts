import { TarmimError } from '../base/errors.ts';
import { blankRaster, type Raster } from '../image/raster.ts';
import { expectPixels, LIMITS } from './limits.ts';
import { type OpenPdf, SCRATCH_BYTES, withPdf } from './pdfium.ts';
import type { DecodeOptions, Picture, PictureFile } from './picture-types.ts';

const [IMAGE_OBJECT, FORM_OBJECT] = [3, 5];
const MAX_NESTING = 8;
/** A smaller image is a logo or a stamp, and does not set the page's resolution. */
const MIN_SHARE = 0.1;
const POINTS_PER_INCH = 72;
/** PDFium rounds an image's place outwards, so the least excess would stretch it by a pixel and blur it. */
const INSET = 0.1;

type Matrix = number[];

/** An image as it lies on the page, in points. */
interface Placed {
  object: number;
  /** left, bottom, right, top */
  bounds: number[];
  area: number;
  /** Its pixels to a point, along the page's unturned x and y. */
  density: [number, number];
}

function times([a, b, c, d, e, f]: Matrix, [A, B, C, D, E, F]: Matrix): Matrix {
  return [a * A + b * C, a * B + b * D, c * A + d * C, c * B + d * D, e * A + f * C + E, e * B + f * D + F];
}

function imagesIn(pdf: OpenPdf, object: number, outer: Matrix, depth = 0): Placed[] {
  const { api, scratch, read } = pdf;
  const type = api.FPDFPageObj_GetType(object);
  if (
    (type !== IMAGE_OBJECT && type !== FORM_OBJECT) ||
    depth > MAX_NESTING ||
    !api.FPDFPageObj_GetMatrix(object, scratch)
  )
    return [];
  const matrix = times(read('float', 6), outer);
  if (type === FORM_OBJECT) {
    const parts = Array.from({ length: api.FPDFFormObj_CountObjects(object) }, (_, i) =>
      api.FPDFFormObj_GetObject(object, i),
    );
    return parts.flatMap((part) => imagesIn(pdf, part, matrix, depth + 1));
  }
  if (!api.FPDFImageObj_GetImagePixelSize(object, scratch, scratch + 4)) return [];
  const [width, height] = read('i32', 2);
  expectPixels(width, height, LIMITS.wasmPixels);
  const [a, b, c, d, e, f] = matrix;
  const [xs, ys] = [
    [e, e + a, e + c, e + a + c],
    [f, f + b, f + d, f + b + d],
  ];
  const [along, across] = [width / Math.hypot(a, b), height / Math.hypot(c, d)];
  const bounds = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  return [
    {
      object,
      bounds,
      area: Math.abs(a * d - b * c),
      density: Math.abs(a) >= Math.abs(b) ? [along, across] : [across, along],
    },
  ];
}

function withPage<T>({ api, document }: OpenPdf, number: number, job: (page: number) => T): T {
  const page = api.FPDF_LoadPage(document, number - 1);
  if (!page) throw new TarmimError('the page is damaged');
  try {
    return job(page);
  } finally {
    api.FPDF_ClosePage(page);
  }
}

/** The part of the page to draw, in points, and the size at which its finest large image keeps its own pixels. */
function frameOf(
  pdf: OpenPdf,
  page: number,
): { crop: number[]; width: number; height: number; dpi: number; objects: number[] } {
  const { api, scratch, read } = pdf;
  const objects = Array.from({ length: api.FPDFPage_CountObjects(page) }, (_, i) => api.FPDFPage_GetObject(page, i));
  const all = objects.flatMap((object) => imagesIn(pdf, object, [1, 0, 0, 1, 0, 0]));
  if (all.length === 0) throw new TarmimError('the page holds no scanned image');
  const largest = Math.max(...all.map(({ area }) => area));
  const images = all.filter(({ area }) => area >= MIN_SHARE * largest).sort((a, b) => b.density[0] - a.density[0]);
  api.FPDF_GetPageBoundingBox(page, scratch);
  const [left, top, right, bottom] = read('float', 4);
  // Cut to the images themselves, so that their pixels fall on ours.
  const crop = [left, bottom, right, top].map((edge, i) => {
    const edges = images.map(({ bounds }) => bounds[i]);
    return i < 2 ? Math.max(edge, Math.min(...edges)) : Math.min(edge, Math.max(...edges));
  });
  const { density } = images[0];
  const size = [0, 1].map((i) => Math.round((crop[i + 2] - crop[i]) * density[i]));
  if (!size.every((length) => length >= 1)) throw new TarmimError('the page holds no scanned image');
  const [width, height] = api.FPDFPage_GetRotation(page) % 2 ? size.reverse() : size;
  expectPixels(width, height, LIMITS.wasmPixels);
  return {
    crop,
    width,
    height,
    dpi: Math.round(POINTS_PER_INCH * density[0]),
    objects: images.map(({ object }) => object),
  };
}

function draw({ api, heap, scratch }: OpenPdf, page: number, width: number, height: number): Raster {
  const bitmap = api.FPDFBitmap_Create(width, height, 0);
  if (!bitmap) throw new TarmimError(`there is not enough memory for a page of ${width} × ${height}`);
  try {
    api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, 0xffffffff);
    const [across, down] = [
      (width - 2 * INSET) / api.FPDF_GetPageWidthF(page),
      (height - 2 * INSET) / api.FPDF_GetPageHeightF(page),
    ];
    const matrixAndClip = [across, 0, 0, down, INSET, INSET, 0, 0, width, height];
    for (const [i, value] of matrixAndClip.entries()) api.pdfium.setValue(scratch + 4 * i, value, 'float');
    api.FPDF_RenderPageBitmapWithMatrix(bitmap, page, scratch, scratch + 24, 0);
    const bgrx = heap().subarray(api.FPDFBitmap_GetBuffer(bitmap) >>> 0);
    let grey = true;
    for (let at = 0; grey && at < 4 * width * height; at += 4)
      grey = bgrx[at] === bgrx[at + 1] && bgrx[at] === bgrx[at + 2];
    const image = blankRaster(width, height, grey ? 1 : 3);
    const { channels, data } = image;
    for (let at = 0, from = 2; at < data.length; from += 4)
      for (let c = 0; c < channels; c++) data[at++] = bgrx[from - c];
    return image;
  } finally {
    api.FPDFBitmap_Destroy(bitmap);
  }
}

export function countPdfPages(file: PictureFile): Promise<number> {
  return withPdf(file, ({ api, document }) => api.FPDF_GetPageCount(document));
}

/** A scanned page at its images' own resolution. `number` counts from 1. */
export async function decodePdfPage(
  file: PictureFile,
  number: number,
  admit?: DecodeOptions['admit'],
): Promise<Picture> {
  const { crop, width, height, dpi } = await withPdf(file, (pdf) =>
    withPage(pdf, number, (page) => frameOf(pdf, page)),
  );
  await admit?.(width * height);
  return withPdf(file, (pdf): Picture => {
    const { api, document, scratch } = pdf;
    // A new crop box takes effect when the page is next loaded.
    withPage(pdf, number, (page) => api.FPDFPage_SetCropBox(page, crop[0], crop[1], crop[2], crop[3]));
    const pixels = withPage(pdf, number, (page) => draw(pdf, page, width, height));
    if (
      pixels.channels === 1 &&
      pixels.data.every((level) => level === 255) &&
      !withPage(pdf, number, (page) => decodes(pdf, page))
    )
      throw new TarmimError("the page's image is damaged");
    const length = api.FPDF_GetMetaText(document, 'Creator', scratch, SCRATCH_BYTES);
    const restoration = length <= SCRATCH_BYTES && api.pdfium.UTF16ToString(scratch).startsWith('Tarmim ');
    return { pixels, output: 'png', dpi, restoration };
  });
}

/** PDFium draws nothing for an image that it cannot decode, and says nothing of it. */
function decodes(pdf: OpenPdf, page: number): boolean {
  return frameOf(pdf, page).objects.every((object) => {
    const bitmap = pdf.api.FPDFImageObj_GetBitmap(object);
    if (bitmap) pdf.api.FPDFBitmap_Destroy(bitmap);
    return bitmap;
  });
}
