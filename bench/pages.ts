// What restoring whole pages does to the `test` manuscripts: how their lines read, and what stays identical.
// Usage: node bench/pages.ts [SPLIT]
import { readFile } from 'node:fs/promises';
import { mean } from '../src/base/numbers.ts';
import { openDataset } from '../src/corpus/dataset.ts';
import { cutLine, loadScans } from '../src/corpus/lines.ts';
import { decodePicture } from '../src/formats/picture.ts';
import { type Raster, toRgb } from '../src/image/raster.ts';
import { loadReader } from '../src/readers/open-reader.ts';
import { restoreImage } from '../src/restore/restore-image.ts';
import { loadPredictor, Restorer } from '../src/restore/restorer.ts';
import { normalizeText } from '../src/text/arabic.ts';
import { characterErrors, type Errors, errorRate } from '../src/text/edits.ts';
import { corpusPath } from './support.ts';

function identicalShare(one: Raster, other: Raster): number {
  let same = 0;
  for (let at = 0; at < one.data.length; at += 3)
    same += Number([0, 1, 2].every((c) => one.data[at + c] === other.data[at + c]));
  return (300 * same) / one.data.length;
}

const scans = (await openDataset([corpusPath('manuscripts')], 0)).filter(
  ({ split }) => split === (process.argv[2] ?? 'test'),
);
const reader = await loadReader();
for (const look of ['faithful', 'reading'] as const) {
  const [restorer, { predictor }] = [await Restorer.load({ look }), await loadPredictor({ look })];
  const errors: Record<string, Errors[]> = {};
  const identical: number[] = [];
  for await (const { scan, image, lines } of loadScans(scans)) {
    const cutFrom = (page: Raster): Raster[] => lines.map(({ polygon }) => cutLine(page, polygon));
    const [file, xml] = [await readFile(scan.path), await readFile(scan.path.replace(/jpg$/, 'xml'), 'utf8')];
    const [withXml, without] = await Promise.all(
      [{ xml }, {}].map(async (options) =>
        toRgb((await decodePicture((await restorer.restore(file, options)).image)).pixels),
      ),
    );
    if (!scan.damaged) identical.push(identicalShare(image, withXml), identicalShare(image, without));
    const singly = await Promise.all(
      cutFrom(image).map(async (line) => (await restoreImage(predictor, line)).restored),
    );
    for (const [way, cut] of Object.entries({
      untouched: cutFrom(image),
      singly,
      'with XML': cutFrom(withXml),
      'no XML': cutFrom(without),
    })) {
      const texts = await reader.read(cut);
      errors[way] = [
        ...(errors[way] ?? []),
        ...lines.map(({ text }, i) => characterErrors(normalizeText(text), normalizeText(texts[i]))),
      ];
    }
  }
  const rates = Object.entries(errors).map(([way, counts]) => `${way} ${errorRate(counts).toFixed(2)}`);
  console.log(`${look}, CER of ${errors.singly.length} lines: ${rates.join(', ')}`);
  if (look === 'faithful')
    console.log(
      `  identical pixels of clean pages: ${mean(identical).toFixed(1)}%, ${Math.min(...identical).toFixed(1)} at least`,
    );
}
