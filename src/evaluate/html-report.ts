import { mapInOrder } from '../base/concurrency.js';
import { encodePng } from '../formats/picture.js';
import { blankRaster, type Raster } from '../image/raster.js';
import { CHANGE_COLOURS, changeMap } from '../restore/change-map.js';
import { alignCharacters } from '../text/edits.js';
import type { Evaluation } from './evaluation.js';
import type { Example } from './scoring.js';
import { type Grid, gridsOf, preambleOf } from './summary.js';

export interface Gallery {
  title: string;
  examples: Example[];
}

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin-top: 2rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .8rem; text-align: start; border-bottom: 1px solid #ddd }
.line { width: 100%; margin: 1.2rem 0 }
.line caption { text-align: start; font-weight: 600 }
.line th { width: 7rem; font-weight: 400; color: #555 }
.line td { font-size: 1.35rem }
.line img { display: block; max-width: 100%; max-height: 6rem }
ins { background: #ffd9a0; text-decoration: none }
del { color: #888; background: #e8e8e8 }
.key { padding: 0 .4rem; border-inline-start: 1rem solid }`;

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function gridHtml({ title, cells }: Grid): string {
  const row = (texts: string[], tag: string): string =>
    `<tr>${texts.map((text) => `<${tag}>${escapeHtml(text)}</${tag}>`).join('')}</tr>`;
  return `<h2>${escapeHtml(title)}</h2>\n<table>${cells.map((texts, i) => row(texts, i ? 'td' : 'th')).join('\n')}</table>`;
}

/** The reading, with wrong letters marked and missed ones struck through. */
function diffHtml(reference: string, reading: string): string {
  const parts = alignCharacters(reference, reading).map(([expected, read]) =>
    expected === read
      ? escapeHtml(read)
      : read
        ? `<ins>${escapeHtml(read)}</ins>`
        : `<del>${escapeHtml(expected)}</del>`,
  );
  return parts.join('').replace(/<\/(ins|del)><\1>/g, '');
}

async function imageHtml(image: Raster, alt: string): Promise<string> {
  return `<img alt="${alt}" src="data:image/png;base64,${(await encodePng(image)).toString('base64')}">`;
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
    changes: await imageHtml(changeMap(before, after, lost), 'changes'),
    transcription: escapeHtml(texts.reference),
    'read before': diffHtml(texts.reference, texts.before),
    'read after': diffHtml(texts.reference, texts.after),
  };
  const verdict = harm === 0 ? 'as many errors' : `${Math.abs(harm)} ${harm > 0 ? 'more' : 'fewer'} character errors`;
  const body = Object.entries(rows).map(
    ([label, html]) => `<tr><th>${label}</th><td dir="rtl" lang="ar">${html}</td></tr>`,
  );
  return `<table class="line"><caption><bdi>${escapeHtml(stem)}</bdi>: ${verdict}</caption>\n${body.join('\n')}</table>`;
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
    sections.push(`<h2>${escapeHtml(title)}</h2>`, ...(await mapInOrder(examples, 4, exampleHtml)));
  }
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Tarmim evaluation</title>
<style>${STYLE}</style>
<h1>Tarmim evaluation</h1>
${preambleOf(evaluation)
  .map((text) => `<p>${escapeHtml(text)}</p>`)
  .join('\n')}
${gridsOf(evaluation).map(gridHtml).join('\n')}
<h1>Lines</h1>
<p>Each list has the most harmed lines first, and ends with the most helped. In a reading, <ins>wrong letters</ins> and <del>missed letters</del> are marked.</p>
<p>${key.join(' ')}</p>
${sections.join('\n')}
</html>
`;
}
