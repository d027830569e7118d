import sharp from 'sharp';
import { packagePath } from '../base/files.ts';
import { escapeMarkup } from '../base/markup.ts';
import { encodePng } from '../formats/picture.ts';
import { type Provenance, xmpOf } from '../formats/provenance.ts';
import { boundsOf } from '../image/polygon.ts';
import {
  type Box,
  blankRaster,
  clipBox,
  copyOf,
  crop,
  growBox,
  inverted,
  paste,
  type Raster,
  toRgb,
  wholeOf,
} from '../image/raster.ts';
import { fromSharp, resize } from '../image/resize.ts';
import { CHANGE_COLOURS, changeOverlay } from '../restore/change-map.ts';
import { reportPage } from '../restore/page-report.ts';
import { type Choices, renderWorking } from '../restore/render.ts';
import type { PageView } from './page-view.ts';

const [WIDTH, MARGIN, TALLEST] = [2400, 40, 2400];
const FONT = {
  font: 'Noto Naskh Arabic 34',
  fontfile: packagePath('assets', 'fonts', 'NotoNaskhArabic-Regular.ttf'),
  dpi: 72,
};

interface Facts extends Provenance {
  title: string;
  line?: number;
  /** The numbers of the lines that hold conjecture; absent if no stroke is. */
  guessed?: number[];
}

const CAPTIONS = {
  en: {
    labels: ['(a) Scan', '(b) Restoration', '(c) Conjecture, in magenta'],
    text: ({ title, line, model, look, strength, source, guessed }: Facts) =>
      `\u2068${title}\u2069${line ? `, line ${line}` : ''}. (a) The scan (SHA-256 ${source.slice(0, 12)}…). (b) Restored by Tarmim (model ${model}, ${look} look, strength ${Math.round(100 * strength)}%). ` +
      (guessed
        ? `(c) The strokes in magenta${guessed.length ? ` (line${guessed.length > 1 ? 's' : ''} ${guessed.join(', ')})` : ''} are conjecture: the model drew them where it found the writing lost. They are not evidence.`
        : 'No stroke is conjecture, so far as the model can tell: it drew no ink where it found the writing lost.'),
  },
  ar: {
    labels: ['(أ) الصورة الأصلية', '(ب) بعد الترميم', '(ج) المظنون باللون الأرجواني'],
    text: ({ title, line, model, look, strength, source, guessed }: Facts) =>
      `\u200f\u2068${title}\u2069${line ? `، السطر ${line}` : ''}. (أ) الصورة الأصلية (\u2066SHA-256 ${source.slice(0, 12)}…\u2069). (ب) بعد معالجتها ببرنامج ترميم (النموذج \u2066${model}\u2069، ${look === 'reading' ? 'نسخة القراءة' : 'النسخة الأمينة'}، الشدة ${Math.round(100 * strength)}٪). ` +
      (guessed
        ? `(ج) الخطوط الأرجوانية${guessed.length ? ` (السطور: ${guessed.join('، ')})` : ''} مظنونة: رسمها النموذج حيث وجد الكتابة ذاهبة، فلا يُحتجّ بها.`
        : 'ليس فيها خط مظنون بحسب تقدير النموذج: لم يرسم حبرًا حيث وجد الكتابة ذاهبة.'),
  },
};

export type Language = keyof typeof CAPTIONS;

async function written(text: string, width: number): Promise<Raster> {
  const ink = sharp({ text: { text: escapeMarkup(text.replace(/\p{Cc}/gu, ' ')), width, wrap: 'word-char', ...FONT } });
  return toRgb(inverted(await fromSharp(ink.toColourspace('b-w'))));
}

/** The result with its conjectured strokes in magenta, or nothing if it has none. */
function marked(after: Raster, overlay: Raster): Raster | undefined {
  const result = copyOf(after);
  let found = false;
  for (let i = 0; 4 * i < overlay.data.length; i++) {
    const amount = overlay.data[4 * i] === CHANGE_COLOURS.conjecture[0] ? overlay.data[4 * i + 3] / 255 : 0;
    found ||= amount > 0.25;
    for (let c = 0; amount && c < 3; c++)
      result.data[3 * i + c] += amount * (CHANGE_COLOURS.conjecture[c] - result.data[3 * i + c]);
  }
  return found ? result : undefined;
}

/** A PNG for an article: the page, or one line of it, before and after, with a caption that says what is conjecture. */
export async function figureOf(
  view: PageView,
  choices: Choices,
  title: string,
  language: Language,
  lineId?: string,
): Promise<Buffer> {
  const { scan, proposal, lines } = view;
  const index = lines.findIndex(({ id, polygon }) => id === lineId && polygon);
  const box: Box =
    index < 0 ? wholeOf(scan) : clipBox(growBox(boundsOf(lines[index].polygon ?? []), proposal.lineHeight / 6), scan);
  const after = view.layer('after', choices, scan.width);
  const conjecture = marked(crop(after, box), crop(changeOverlay(scan, after, proposal), box));
  const report = reportPage(scan, proposal, renderWorking(scan, proposal, choices), lines);
  const numbers = report.lines.flatMap((line, i) => (index < 0 && (line.conjecture ?? 0) >= 0.02 ? [i + 1] : []));
  const provenance = view.provenance(choices);
  const { labels, text } = CAPTIONS[language];
  const caption = text({ ...provenance, title, line: index + 1, guessed: conjecture && numbers });

  const panels = [crop(scan, box), crop(after, box), ...(conjecture ? [conjecture] : [])];
  const columns = box.width > 2 * box.height ? 1 : panels.length;
  const cell = Math.floor((WIDTH - MARGIN) / columns) - MARGIN;
  const scale = Math.min(cell / box.width, TALLEST / box.height);
  const placed: [Raster, number, number][] = [];
  let bottom = MARGIN;
  const place = (image: Raster, inset: number, top: number): number => {
    placed.push([image, language === 'ar' ? WIDTH - inset - image.width : inset, top]);
    return top + image.height;
  };
  for (const [i, panel] of panels.entries()) {
    const [inset, top] = [MARGIN + (i % columns) * (cell + MARGIN), columns > 1 ? MARGIN : bottom];
    place(await written(labels[i], cell), inset, top);
    bottom = place(await resize(panel, panel.width * scale, panel.height * scale), inset, top + 56) + MARGIN;
  }
  const sheet = blankRaster(WIDTH, place(await written(caption, WIDTH - 2 * MARGIN), MARGIN, bottom) + MARGIN, 3, 255);
  for (const [image, left, top] of placed) paste(sheet, image, left, top);
  return encodePng(sheet, xmpOf(provenance, caption));
}
