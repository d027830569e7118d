import { mapInOrder } from '../base/concurrency.ts';
import { quantile } from '../base/numbers.ts';
import { BLEMISH_KINDS, type BlemishKind, type PageBlemishes } from '../damage/blemishes.ts';
import { coverageOf, ofKind } from '../damage/fit-profile.ts';
import type { Raster } from '../image/raster.ts';
import { gridHtml, htmlPage, imageHtml } from './html.ts';

/** A picture of one blemish. */
export interface Specimen {
  kind: BlemishKind;
  image: Raster;
}

type Groups = Record<'clean' | 'real' | 'synthetic', (PageBlemishes & { specimens: Specimen[] })[]>;

const MEASURES = ['size', 'shape', 'contrast', 'colour', 'edge'] as const;
const INKS = { real: '#0072b2', synthetic: '#e69f00' };
const [BINS, SPECIMENS] = [16, 4];

function spreadOf(values: number[]): string {
  return values.length ? [0.1, 0.5, 0.9].map((share) => quantile(values, share).toPrecision(2)).join(' · ') : '-';
}

function histogram(label: string, real: number[], synthetic: number[]): string {
  const top = quantile([...real, ...synthetic, 1e-3], 0.97) || 1;
  const shares = [real, synthetic].map((values) => {
    const bins = Array<number>(BINS).fill(0);
    for (const value of values) bins[Math.min(BINS - 1, Math.floor((BINS * value) / top))] += 1 / values.length;
    return bins;
  });
  const highest = Math.max(1e-9, ...shares.flat());
  const outlines = Object.values(INKS).map((ink, n) => {
    const steps = shares[n].map((share, bin) => `V${(62 - (60 * share) / highest).toFixed(1)}H${12 * (bin + 1)}`);
    return `<path d="M0 62${steps.join('')}V62" fill="${ink}" fill-opacity=".25" stroke="${ink}"/>`;
  });
  const caption = `<text x="0" y="78" font-size="12">${label}, 0 to ${top.toPrecision(2)}</text>`;
  return `<svg width="208" height="84" role="img" aria-label="${label}">${outlines.join('')}${caption}</svg>`;
}

async function kindHtml(groups: Groups, kind: BlemishKind): Promise<string> {
  const valuesOf = (pages: PageBlemishes[], key: (typeof MEASURES)[number]): number[] =>
    ofKind(pages, kind).map((blemish) => blemish[key]);
  const rows = Object.entries(groups).map(([name, pages]) => [
    name,
    `${ofKind(pages, kind).length}`,
    (100 * coverageOf(pages, kind)).toFixed(2),
    ...MEASURES.map((key) => spreadOf(valuesOf(pages, key))),
  ]);
  const pictures = await mapInOrder(['real', 'synthetic'] as const, 1, async (name) => {
    const shown = groups[name].flatMap(({ specimens }) => specimens.filter((specimen) => specimen.kind === kind));
    const images = await mapInOrder(shown.slice(0, SPECIMENS), 1, ({ image }) => imageHtml(image, `${name} ${kind}`));
    return `<td><span class="key" style="border-color:${INKS[name]}">${name}</span><br>${images.join(' ')}</td>`;
  });
  return `${gridHtml({ title: kind, cells: [['', 'count', '% of the written area', ...MEASURES], ...rows] })}
<p>${MEASURES.map((key) => histogram(key, valuesOf(groups.real, key), valuesOf(groups.synthetic, key))).join('')}</p>
<table><tr style="vertical-align:top">${pictures.join('')}</tr></table>`;
}

/** Real and synthetic damage side by side, each measured in the same way. */
export async function calibrationHtml(groups: Groups): Promise<string> {
  const { clean, real, synthetic } = groups;
  const preamble = `<p>${real.length} damaged pages against ${clean.length} clean ones; ${synthetic.length} of those were then damaged with the new profile.
Each cell gives the 10th, 50th and 90th percentile. Size (a radius) and edge (a width) are in 64ths of a line's height. Shape is length over width.
Contrast is a share of the paper's light, or for fading and show-through of the ink's contrast. Colour runs from grey (0) to rust (1).</p>`;
  return htmlPage('Tarmim calibration', [
    preamble,
    ...(await mapInOrder(BLEMISH_KINDS, 1, (kind) => kindHtml(groups, kind))),
  ]);
}
