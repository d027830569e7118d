import { extname, join, sep } from 'node:path';
import { TarmimError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { copyLayout, withSpacedPoints } from '../formats/layout-copy.ts';
import { outputStems } from '../formats/output-plan.ts';
import { describeProvenance } from '../formats/provenance.ts';
import type { ZipEntry } from '../formats/zip.ts';
import { filesOf, type PageRecord } from './records.ts';

export const BUNDLES = ['zip', 'pdf'] as const;
export type Bundle = (typeof BUNDLES)[number];

/**
 * eScriptorium binds XML to its image by bare name and takes entries in order, so the archive is flat, images first.
 * An image that had a scan's own name would replace that scan there, so each is named as restored.
 */
async function zipEntries(folder: string, records: PageRecord[]): Promise<ZipEntry[]> {
  const flat = records.map((record) => ({ name: filesOf(record, 'image')[0].replaceAll(sep, '_') }));
  const stems = outputStems(flat, ['']).map(
    (stem) => `${stem.replaceAll('\\', '_').replace(/^([a-z]):/i, '$1_')}.restored`,
  );
  const [images, layouts]: ZipEntry[][] = [[], []];
  for (const [i, record] of records.entries()) {
    const [[image], [xml]] = [filesOf(record, 'image'), filesOf(record, 'xml')];
    const name = stems[i] + extname(image);
    images.push({ name, path: join(folder, image) });
    if (xml)
      layouts.push({
        name: `${stems[i]}.xml`,
        text: withSpacedPoints(copyLayout(await readText(join(folder, xml)), name)),
      });
  }
  return [...images, ...layouts];
}

/** The bytes of one file that holds the pages that were restored, in the given order. */
export async function bundleOf(
  kind: Bundle,
  folder: string,
  all: Iterable<PageRecord>,
): Promise<AsyncIterable<Buffer>> {
  const records = Array.from(all, (record) => ({ ...record, outlines: undefined })).filter(({ report }) => report);
  if (records.length === 0) throw new TarmimError(`no page was restored, so no ${kind.toUpperCase()} was made`);
  if (kind === 'zip') return (await import('../formats/zip.ts')).zipOf(await zipEntries(folder, records));
  const pages = records.map((record) => ({
    path: join(folder, filesOf(record, 'image')[0]),
    title: record.source.stem,
  }));
  const notes = records.map(
    ({ source, provenance }) => `${source.stem}: ${provenance && describeProvenance(provenance)}`,
  );
  return (await import('../formats/pdf-writer.ts')).pdfOf(pages, notes.join('\n'));
}
