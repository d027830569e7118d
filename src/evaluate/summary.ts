import type { Difference, Interval } from './difference.ts';
import type { Evaluation, Harm } from './evaluation.ts';
import type { DotHarm } from './harm.ts';
import type { InkTable } from './ink-masks.ts';
import type { Metric } from './scoring.ts';
import type { Differences, Table } from './tables.ts';

/** A table of text, the first row its header. The terminal and the HTML report both show these. */
export interface Grid {
  title: string;
  cells: string[][];
}

const DIGITS: Record<Metric, number> = { psnr: 2, ssim: 4, cer: 2, wer: 2 };

function signed(value: number, digits: number): string {
  return `${value > 0 ? '+' : ''}${value.toFixed(digits)}`;
}

function withInterval({ value, low, high }: Interval, digits: number): string {
  return `${signed(value, digits)} [${signed(low, digits)}, ${signed(high, digits)}]`;
}

function differenceCells(change: Difference, digits: number): string[] {
  return [withInterval(change, digits), `${change.better}`, `${change.worse}`, change.verdict];
}

function tableGrids(title: string, { lines, manuscripts, rows }: Table, metrics: Metric[]): Grid[] {
  const hasGap = rows.some((row) => row.gapClosed);
  const isReal = rows.some((row) => row.cerByManuscript);
  const figures = rows.map((row) => [
    row.name,
    ...metrics.map((metric) => row[metric]?.toFixed(DIGITS[metric]) ?? '-'),
    ...(hasGap ? [row.gapClosed ? withInterval(row.gapClosed, 0).replaceAll('+', '') : ''] : []),
    ...(isReal ? [row.errorsRemoved ? withInterval(row.errorsRemoved, 1) : ''] : []),
    ...(row.cerByManuscript ?? []).map((cer) => cer.toFixed(2)),
  ]);
  const changeRows = (name: string, against: string, changes: Differences = {}): string[][] =>
    metrics.flatMap((metric) =>
      changes[metric]
        ? [[name, against, metric.toUpperCase(), ...differenceCells(changes[metric], DIGITS[metric])]]
        : [],
    );
  const firstModel = rows.filter((row) => row.change)[1].name;
  const changes = rows.flatMap((row) => [
    ...changeRows(row.name, 'untouched', row.change),
    ...changeRows(row.name, firstModel, row.againstFirstModel),
  ]);
  return [
    {
      title: `${title}: ${lines} lines of ${manuscripts.join(', ')}`,
      cells: [
        [
          '',
          ...metrics.map((metric) => metric.toUpperCase()),
          ...(hasGap ? ['% of CER gap closed'] : []),
          ...(isReal ? ['% of errors removed', ...manuscripts] : []),
        ],
        ...figures,
      ],
    },
    {
      title: `${title}: differences`,
      cells: [['', 'against', 'figure', 'change [95% interval]', 'lines better', 'lines worse', 'verdict'], ...changes],
    },
  ];
}

function inkGrid({ pages, rows }: InkTable): Grid {
  const change = (difference?: Difference): string => (difference ? withInterval(difference, 1) : '');
  return {
    title: `Ink F-measure at Otsu's threshold: ${pages.length} pages with masks`,
    cells: [
      ['', ...rows.map(({ name }) => name)],
      ...pages.map((page, i) => [page, ...rows.map((row) => row.pages[i].toFixed(1))]),
      ['mean', ...rows.map((row) => row.mean.toFixed(1))],
      ['against untouched', ...rows.map((row) => change(row.change))],
      ['against Sauvola', ...rows.map((row) => change(row.againstSauvola))],
    ],
  };
}

function harmGrid(harm: Harm[]): Grid {
  const dots = ({ visible, lost, added }: DotHarm): string => `${lost} lost, ${added} added, of ${visible}`;
  const describe = (change: Difference): string => {
    const [interval, better, worse, verdict] = differenceCells(change, 2);
    return `${interval} ${verdict} (${better} better, ${worse} worse)`;
  };
  const rows: [string, (entry: Harm) => string][] = [
    ['', ({ name }) => name],
    ['CER change on clean lines', ({ cleanCer }) => (cleanCer ? describe(cleanCer) : '-')],
    ['PSNR of clean lines', ({ cleanPsnr }) => cleanPsnr?.toFixed(2) ?? '-'],
    ['dots on clean rendered lines', (entry) => dots(entry.dots.clean)],
    ['dots on damaged rendered lines', (entry) => dots(entry.dots.damaged)],
    ['ink on blank paper, % of pixels', ({ blankInk }) => blankInk.toFixed(4)],
    ['ink in an erased word, % of its ink', ({ erasedInk }) => erasedInk.toFixed(2)],
  ];
  return { title: 'Harm', cells: rows.map(([label, cell]) => [label, ...harm.map(cell)]) };
}

export function gridsOf({ real, synthetic, ink, harm, variants, sameManuscript }: Evaluation): Grid[] {
  const grids = [
    ...(real ? tableGrids('Real damage', real, ['cer', 'wer']) : []),
    ...(synthetic
      ? tableGrids(`Synthetic damage, ${variants} variants a line`, synthetic, ['psnr', 'ssim', 'cer'])
      : []),
    ...(ink ? [inkGrid(ink)] : []),
    harmGrid(harm),
  ];
  return sameManuscript ? grids.map((grid) => ({ ...grid, title: `${grid.title} (same manuscript)` })) : grids;
}

export function preambleOf({ split, reader, textRule, seed, notes }: Evaluation): string[] {
  return [
    `Split ${split}, read by ${reader}, text rule ${textRule}, seed ${seed}. CER and WER are percentages.`,
    ...notes.map((note) => `Note: ${note}.`),
  ];
}

/** The evaluation as plain text. */
export function formatEvaluation(evaluation: Evaluation): string {
  const tables = gridsOf(evaluation).map(({ title, cells }) => {
    const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
    return [
      title,
      ...cells.map((row) =>
        row
          .map((cell, column) => cell.padEnd(widths[column]))
          .join('  ')
          .trimEnd(),
      ),
    ].join('\n  ');
  });
  return [preambleOf(evaluation).join('\n'), ...tables].join('\n\n');
}
