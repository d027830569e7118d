import { escapeMarkup } from '../base/markup.ts';
import { encodePng } from '../formats/picture.ts';
import type { Raster } from '../image/raster.ts';
import type { Grid } from './summary.ts';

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

export function gridHtml({ title, cells }: Grid): string {
  const row = (texts: string[], tag: string): string =>
    `<tr>${texts.map((text) => `<${tag}>${escapeMarkup(text)}</${tag}>`).join('')}</tr>`;
  return `<h2>${escapeMarkup(title)}</h2>\n<table>${cells.map((texts, i) => row(texts, i ? 'td' : 'th')).join('\n')}</table>`;
}

export async function imageHtml(image: Raster, alt: string): Promise<string> {
  return `<img alt="${alt}" src="data:image/png;base64,${(await encodePng(image)).toString('base64')}">`;
}

export function htmlPage(title: string, parts: string[]): string {
  const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${title}</title>`;
  return `<!doctype html>\n<html lang="en">${head}<style>${STYLE}</style>\n<h1>${title}</h1>\n${parts.join('\n')}\n</html>\n`;
}
