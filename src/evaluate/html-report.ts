import { mapInOrder } from '../base/concurrency.ts';
import { escapeMarkup } from '../base/markup.ts';
import { blankRaster } from '../image/raster.ts';
import { CHANGE_COLOURS, changeMap } from '../restore/change-map.ts';
import { alignCharacters } from '../text/edits.ts';
import type { Evaluation } from './evaluation.ts';
import { gridHtml, htmlPage, imageHtml } from './html.ts';
import type { Example } from './scoring.ts';
import { gridsOf, preambleOf } from './summary.ts';

export interface Gallery {
  title: string;
  examples: Example[];
}

/** The reading, with wrong letters marked and missed ones struck through. */
function diffHtml(reference: string, reading: string): string {
  const parts = alignCharacters(reference, reading).map(([expected, read]) =>
    expected === read
      ? escapeMarkup(read)
      : read
        ? `<ins>${escapeMarkup(read)}</ins>`
        : `<del>${escapeMarkup(expected)}</del>`,
  );
  return parts.join('').replace(/<\/(ins|del)><\1>/g, '');
}

async function exampleHtml({
  stem,
  before,
  after,
  lost = blankRaster(1, 1, 1),
  texts,
  harm,
}: Example): Promise<string> {
  const rows = {
    before: await imageHtml(before, 'before'),
    after: await imageHtml(after, 'after'),
    changes: await imageHtml(changeMap(before, after, { lost }), 'changes'),
    transcription: escapeMarkup(texts.reference),
    'read before': diffHtml(texts.reference, texts.before),
    'read after': diffHtml(texts.reference, texts.after),
  };
  const verdict = harm === 0 ? 'as many errors' : `${Math.abs(harm)} ${harm > 0 ? 'more' : 'fewer'} character errors`;
  const body = Object.entries(rows).map(
    ([label, html]) => `<tr><th>${label}</th><td dir="rtl" lang="ar">${html}</td></tr>`,
  );
  return `<table class="line"><caption><bdi>${escapeMarkup(stem)}</bdi>: ${verdict}</caption>\n${body.join('\n')}</table>`;
}

/** One file, with its pictures inside it. */
export async function htmlReport(evaluation: Evaluation, galleries: Gallery[]): Promise<string> {
  const labels = {
    added: 'ink added',
    removed: 'marks removed',
    conjecture: 'conjecture: ink drawn where nothing was left',
  };
  const key = Object.entries(CHANGE_COLOURS).map(
    ([name, colour]) =>
      `<span class="key" style="border-color: rgb(${colour})">${labels[name as keyof typeof labels]}</span>`,
  );
  const sections: string[] = [];
  for (const { title, examples } of galleries.filter((gallery) => gallery.examples.length > 0)) {
    sections.push(`<h2>${escapeMarkup(title)}</h2>`, ...(await mapInOrder(examples, 4, exampleHtml)));
  }
  return htmlPage('Tarmim evaluation', [
    ...preambleOf(evaluation).map((text) => `<p>${escapeMarkup(text)}</p>`),
    ...gridsOf(evaluation).map(gridHtml),
    '<h1>Lines</h1>',
    '<p>Each list has the most harmed lines first, and ends with the most helped. In a reading, <ins>wrong letters</ins> and <del>missed letters</del> are marked.</p>',
    `<p>${key.join(' ')}</p>`,
    ...sections,
  ]);
}
