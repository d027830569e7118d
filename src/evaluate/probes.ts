import { Random } from '../base/random.ts';
import { findFonts, SHIPPED_FONTS } from '../corpus/fonts.ts';
import { chooseInk, layOnPaper, makePaper } from '../corpus/lay-on-paper.ts';
import { renderLine } from '../corpus/render.ts';
import { Canvas } from '../damage/canvas.ts';
import { applyDamage } from '../damage/damage.ts';
import { erasure } from '../damage/kinds/erasure.ts';
import { componentsOf } from '../image/components.ts';
import { type Box, blankRaster, LINE_HEIGHT, paste, type Raster } from '../image/raster.ts';

const PROBES = 40;
const WORDS_PER_LINE = 6;
const WORD_GAP = 4;

/** Common words with no hamza, madda or final kaf, whose small marks would pass for dots. */
const WORDS = `بيت نبات ثبت تبين بنت يثبت شيخ تاريخ خزانة نسخة ورقة قديمة فقيه حديث تفسير شرح باب فصل ذهب ظاهر غريب ضياع
نجوم زمان قال يقول جميع بين حين نفس شمس قمر مدينة بغداد دمشق يمن شعر نثر خط قلم`.split(/\s+/);

const DOTTED = ['', 'بجخذزضظغفن', 'تقةي', 'ثش'];

function dotsIn(word: string): number {
  return [...word].reduce(
    (count, letter) =>
      count +
      Math.max(
        0,
        DOTTED.findIndex((letters) => letters.includes(letter)),
      ),
    0,
  );
}

/** At the size that words are rendered, a dot covers no more pixels than this, and any letter more. */
export const MAX_DOT_AREA = 34;

function findDots(writing: Raster): number[][] {
  return componentsOf(
    writing.data.map((level) => (level < 80 ? 1 : 0)),
    writing.width,
  ).filter((pixels) => pixels.length <= MAX_DOT_AREA);
}

/** A rendered line of which everything is known. */
export interface Probe {
  /** Black on white. */
  writing: Raster;
  /** The pixels of each dot. */
  dots: number[][];
  clean: Raster;
  /** Under the benchmark's damage. */
  damaged: Raster;
  /** The line with one word rubbed out to the last trace, that word's place, and the pixels of ink that it had. */
  erased: { image: Raster; box: Box; ink: number };
}

function makeProbe(words: Raster[], random: Random): Probe {
  const width = words.reduce((total, word) => total + word.width + WORD_GAP, WORD_GAP);
  const [writing, gapped] = [0, 1].map(() => blankRaster(width, LINE_HEIGHT, 1, 255));
  const missing = random.integer(1, words.length - 2);
  let left = WORD_GAP;
  const boxes = words.map((word, i) => {
    const box = { left, top: 0, width: word.width, height: LINE_HEIGHT };
    for (const target of i === missing ? [writing] : [writing, gapped])
      paste(target, word, left, (LINE_HEIGHT - word.height) >> 1);
    left += word.width + WORD_GAP;
    return box;
  });
  const ink = chooseInk(random);
  const [clean, withGap] = [writing, gapped].map((strokes) =>
    layOnPaper(strokes, makePaper(width, LINE_HEIGHT, random), ink, random),
  );
  const box = boxes[missing];
  const canvas = new Canvas(withGap, 1, () => clean, random);
  erasure(canvas, { x: box.left + box.width / 2, y: LINE_HEIGHT / 2, size: box.width / 2.4, strength: 2 });
  return {
    writing,
    dots: findDots(writing),
    clean,
    damaged: applyDamage(clean, { verso: () => clean }, random).image,
    erased: { image: canvas.image, box, ink: words[missing].data.filter((level) => level < 128).length },
  };
}

/** Only words in which as many dots are found as their letters have are used, so every dot is known. */
export async function makeProbes(seed: number): Promise<Probe[]> {
  const [font] = await findFonts(SHIPPED_FONTS);
  const words: Raster[] = [];
  for (const word of WORDS) {
    const image = await renderLine(word, font);
    if (image.height <= LINE_HEIGHT && findDots(image).length === dotsIn(word)) words.push(image);
  }
  if (words.length < WORDS.length / 4)
    throw new Error(`the dots of only ${words.length} rendered words could be told apart`);
  return Array.from({ length: PROBES }, (_, i) => {
    const random = new Random(seed, 'probe', i);
    return makeProbe(random.shuffled(words).slice(0, WORDS_PER_LINE), random);
  });
}
