import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { createRequire } from 'node:module';
import { init, type WrappedPdfiumModule } from '@embedpdf/pdfium';
import { TarmimError } from '../base/errors.ts';
import type { PictureFile } from './picture-types.ts';

const WRONG_PASSWORD = 4;

/** PDFium's C interface, an open document, and a scratch space for its out-parameters. */
export interface OpenPdf {
  api: WrappedPdfiumModule;
  document: number;
  scratch: number;
  heap(): Uint8Array;
  /** The first `count` values of the scratch space. */
  read(type: 'float' | 'i32', count: number): number[];
}

export const SCRATCH_BYTES = 256;

let loaded: Promise<WrappedPdfiumModule> | undefined;

async function load(): Promise<WrappedPdfiumModule> {
  const wasmBinary = readFileSync(createRequire(import.meta.url).resolve('@embedpdf/pdfium/pdfium.wasm'));
  const api = await init({ wasmBinary } as object);
  api.PDFiumExt_Init();
  return api;
}

/** Opens the document for one job. PDFium reads only the parts that it needs, and forgets them after, so memory stays flat. */
export async function withPdf<T>(file: PictureFile, job: (pdf: OpenPdf) => T): Promise<T> {
  loaded ??= load();
  const api = await loaded;
  const { pdfium } = api;
  const heap = (): Uint8Array => (pdfium as unknown as { HEAPU8: Uint8Array }).HEAPU8;
  const descriptor = typeof file === 'string' ? openSync(file, 'r') : -1;
  const getBlock = pdfium.addFunction((_: number, position: number, target: number, size: number): number => {
    if (typeof file === 'string')
      return Number(readSync(descriptor, heap(), target >>> 0, size, position >>> 0) === size);
    heap().set(file.subarray(position, position + size), target >>> 0);
    return 1;
  }, 'iiiii');
  const scratch = pdfium.wasmExports.malloc(SCRATCH_BYTES + 12);
  const access = scratch + SCRATCH_BYTES;
  const length = typeof file === 'string' ? fstatSync(descriptor).size : file.length;
  for (const [i, field] of [length, getBlock, 0].entries()) pdfium.setValue(access + 4 * i, field, 'i32');
  const document = length < 2 ** 32 ? api.FPDF_LoadCustomDocument(access, '') : 0;
  try {
    if (length >= 2 ** 32) throw new TarmimError('expected a PDF of less than 4 GB: split it');
    if (!document)
      throw new TarmimError(
        api.FPDF_GetLastError() === WRONG_PASSWORD ? 'the PDF needs a password' : 'the PDF is damaged or cut short',
      );
    const read: OpenPdf['read'] = (type, count) =>
      Array.from({ length: count }, (_, i) => pdfium.getValue(scratch + 4 * i, type));
    return job({ api, document, scratch, heap, read });
  } finally {
    if (document) api.FPDF_CloseDocument(document);
    pdfium.wasmExports.free(scratch);
    pdfium.removeFunction(getBlock);
    if (descriptor >= 0) closeSync(descriptor);
  }
}
