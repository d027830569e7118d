export const TEXT_RULES = ['folded', 'published', 'full'] as const;

/**
 * - `published`: the AraMS-28k rule, which keeps only the 36 basic letters and single spaces.
 * - `folded`: the same, once variant letters are folded to basic ones, so that no visible letter is deleted.
 * - `full`: keeps every letter and vowel mark.
 */
export type TextRule = (typeof TEXT_RULES)[number];

/** What the shipped readers can write: a space, U+0621–063A and U+0641–064A. */
export const ALPHABET = ' ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىي';

const VARIANT_LETTERS = 'ٱکیٮڡٯںھہپچگژ';
const BASIC_LETTERS = 'اكيبفقنههبجكز';
const VARIANT = new RegExp(`[${VARIANT_LETTERS}]`, 'g');

export function normalizeText(text: string, rule: TextRule = 'folded'): string {
  // NFKC undoes presentation forms and decomposed hamzas; tatweel goes first, since it can part a letter from its mark.
  let letters = text.replaceAll('\u0640', '').normalize('NFKC');
  if (rule === 'folded') letters = letters.replace(VARIANT, (letter) => BASIC_LETTERS[VARIANT_LETTERS.indexOf(letter)]);
  const dropped = rule === 'full' ? /[^\p{L}\p{M}\s]|\u0640|\ufeff/gu : /[^\u0621-\u063a\u0641-\u064a\s]|\ufeff/g;
  return letters.replace(dropped, '').replace(/\s+/g, ' ').trim();
}

/** Folding gives these letters dots that the page does not have. A final ی has none, but one inside a word has. */
export function hasDotlessLetters(text: string): boolean {
  return /[ٮڡٯں]|ی\p{M}*(?![\p{L}\p{M}])/u.test(text.normalize('NFKC'));
}
