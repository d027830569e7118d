import sharp from 'sharp';
import type { Random } from '../base/random.ts';
import { inverted, type Raster } from '../image/raster.ts';
import { fromSharp } from '../image/resize.ts';
import { normalizeText } from '../text/arabic.ts';
import type { Font } from './fonts.ts';

const POINTS = 44;
/** Pango's markup counts in 1024ths of a point. */
const PANGO_UNIT = 1024;
const VOWELS = [...'\u064e\u064e\u064e\u064f\u0650\u0650\u0652\u0651\u064b\u064d'];

/** Black on white, one channel, cut close to the ink. */
async function renderMarkup(markup: string, font: Font): Promise<Raster> {
  const text = { text: markup, font: `${font.description} ${POINTS}`, fontfile: font.path, dpi: 72 };
  const margin = { top: 4, bottom: 4, left: 6, right: 6, background: 'black' };
  const ink = await fromSharp(sharp({ text }).extend(margin).toColourspace('b-w'));
  return inverted(ink);
}

/** Only letters, marks and spaces reach Pango, so no text can be taken for markup. */
export function renderLine(text: string, font: Font): Promise<Raster> {
  return renderMarkup(normalizeText(text, 'full'), font);
}

/** Adds what scribes add and transcribers leave out: vowel marks, and joins drawn long. */
function embellish(word: string, vowelRate: number, random: Random): string {
  return word.replace(/./g, (letter, at: number) => {
    const joins = at < word.length - 1 && /[بت-خس-غفقكم-هي]/.test(letter) && word[at + 1] !== 'ء';
    const vowel = !/[اآى]/.test(letter) && random.chance(vowelRate) ? random.pick(VOWELS) : '';
    return letter + vowel + (joins && random.chance(0.025) ? '\u0640'.repeat(random.integer(1, 4)) : '');
  });
}

/** As a scribe might: words crowd each other, and differ in size and height. */
export function renderHandwritten(text: string, font: Font, random: Random): Promise<Raster> {
  const vowelRate = random.chance(0.4) ? random.uniform(0.05, 0.9) : 0;
  const spacing = random.logUniform(0.15, 1.1);
  // Sizes go in steps of 4 points: Pango loads and keeps a font for each size that it meets.
  const span = (content: string, size: number, rise: number): string =>
    `<span size="${4 * Math.round((size * POINTS) / 4) * PANGO_UNIT}" rise="${Math.round(rise * PANGO_UNIT)}">${content}</span>`;
  const words = normalizeText(text).split(' ');
  const markup = words.map((word) =>
    span(embellish(word, vowelRate, random), random.uniform(0.9, 1.1), random.uniform(-2.5, 2.5)),
  );
  return renderMarkup(
    markup.reduce((line, word) => line + span(' ', 0.2 * Math.ceil(5 * spacing * random.uniform(0.4, 1.2)), 0) + word),
    font,
  );
}
