// A made-up leaf on a scanner's backing, of which everything is known: for the examples, the tests and the benchmarks.
import { Random } from '../src/base/random.ts';
import { findFonts, SHIPPED_FONTS } from '../src/corpus/fonts.ts';
import { layOnPaper, makePaper } from '../src/corpus/lay-on-paper.ts';
import { renderLine } from '../src/corpus/render.ts';
import { applyDamage } from '../src/damage/damage.ts';
import { cornersOf } from '../src/image/polygon.ts';
import {
  type Box,
  blankRaster,
  type Colour,
  copyOf,
  crop,
  growBox,
  LINE_HEIGHT,
  paste,
  type Raster,
} from '../src/image/raster.ts';
import { resize } from '../src/image/resize.ts';
import { altoOf } from './write-alto.ts';

export const SENTENCES = [
  'وجدت هذه النسخة في خزانة قديمة بين كتب كثيرة',
  'أكلت الأرضة بعض أوراقها وأصاب الماء أطرافها',
  'فقابلتها على أصل صحيح وأثبت ما بقي من حروفها',
  'وتركت موضع ما ذهب منها بياضا ولم أزد فيه شيئا',
  'باب ما يجب على الناسخ من حفظ الأصل وصيانته',
  'ينبغي له أن يتأمل النقط قبل أن يضعها في موضعها',
  'فإن النقطة الواحدة تغير الكلمة وتفسد معناها',
  'وإذا شك في حرف كتبه كما رآه وعلم عليه بعلامة',
  'ثم يعرض ما كتب على من هو أعلم منه بالكتاب',
  'ولا يمحو من خط غيره شيئا وإن ظن أنه غلط',
  'فرب غلط عند قوم هو الصواب عند قوم آخرين',
  'تم الفصل ويتلوه فصل في صنعة الحبر والورق',
];

export interface ExamplePage {
  clean: Raster;
  damaged: Raster;
  /** Its ALTO, which names the image `imageName`. */
  xml: string;
  lines: Box[];
  /** What must stay as it is. */
  parts: Record<'backing' | 'chart' | 'painting' | 'frame' | 'seal' | 'rubric', Box>;
}

const RUBRIC = 4;
const SIZE = { width: 1000, height: 1300 };
const LEAF = { left: 50, top: 40, width: 840, height: 1220 };
const TEXT = { left: 160, top: 290, width: 620, height: LINE_HEIGHT * SENTENCES.length };

function fill(page: Raster, box: Box, colour: Colour, holds = (_x: number, _y: number): boolean => true): void {
  for (let y = 0; y < box.height; y++) {
    for (let x = 0; x < box.width; x++)
      if (holds(x, y)) page.data.set(colour, 3 * ((box.top + y) * page.width + box.left + x));
  }
}

function layoutOf(imageName: string, lines: Box[], texts: string[]): string {
  const listed = lines.map((box, i) => ({
    polygon: cornersOf(box),
    baseline: cornersOf({ ...box, top: box.top + 40 }).slice(0, 2),
    text: texts[i],
  }));
  return altoOf(imageName, SIZE, listed);
}

export async function makePage(seed: number, imageName: string): Promise<ExamplePage> {
  const random = new Random('example page', seed);
  const [font] = await findFonts(SHIPPED_FONTS);
  const clean = blankRaster(SIZE.width, SIZE.height, 3, 28);
  paste(clean, makePaper(LEAF.width, LEAF.height, random), LEAF.left, LEAF.top);
  const texts = SENTENCES.map((_, i) => SENTENCES[(i + 4 * seed) % SENTENCES.length]);
  const lines = texts.map((_, i) => ({ ...TEXT, top: TEXT.top + i * LINE_HEIGHT, height: LINE_HEIGHT }));
  for (const [i, box] of lines.entries()) {
    const rendered = await renderLine(texts[i], font);
    const tight = await resize(rendered, box.width, Math.min(LINE_HEIGHT, 0.9 * rendered.height));
    const writing = blankRaster(box.width, box.height, 1, 255);
    paste(writing, tight, 0, (box.height - tight.height) >> 1);
    const ink: Colour = i === RUBRIC ? [0.88, 0.27, 0.24] : [0.24, 0.19, 0.15];
    paste(clean, layOnPaper(writing, crop(clean, box), ink, random), box.left, box.top);
  }

  const [painting, seal] = [
    { left: 130, top: 110, width: 680, height: 130 },
    { left: 200, top: 1130, width: 96, height: 96 },
  ];
  const frame = growBox(TEXT, 30);
  const onRim =
    (inset: number, width: number) =>
    (x: number, y: number): boolean => {
      const depth = Math.min(x, y, frame.width - 1 - x, frame.height - 1 - y) - inset;
      return depth >= 0 && depth < width;
    };
  fill(clean, frame, [50, 42, 36], onRim(0, 10));
  fill(clean, frame, [196, 156, 62], onRim(2, 6));
  fill(clean, painting, [196, 156, 62]);
  fill(clean, growBox(painting, -10), [34, 62, 128], (x, y) => Math.abs((x % 110) - 55) + Math.abs(y - 55) > 40);
  fill(
    clean,
    seal,
    [44, 40, 42],
    (x, y) => Math.hypot(x - 48, y - 48) < 46 && Math.abs(Math.hypot(x - 48, y - 48) - 36) > 1.5,
  );
  const chart = { left: 920, top: 200, width: 60, height: 360 };
  const patches: Colour[] = [
    [200, 40, 40],
    [40, 160, 70],
    [40, 70, 190],
    [230, 210, 40],
    [240, 240, 240],
    [128, 128, 128],
  ];
  for (const [i, colour] of patches.entries()) fill(clean, { ...chart, top: chart.top + 60 * i, height: 60 }, colour);

  const [damaged, block] = [copyOf(clean), crop(clean, TEXT)];
  const settings = { lineHeight: LINE_HEIGHT, severity: 0.55, verso: () => block };
  paste(damaged, applyDamage(block, settings, random).image, TEXT.left, TEXT.top);
  const backing = { left: 0, top: 0, width: LEAF.left, height: SIZE.height };
  const parts = {
    backing,
    chart,
    painting,
    frame: { ...frame, width: 10 },
    seal: growBox(seal, -14),
    rubric: lines[RUBRIC],
  };
  return { clean, damaged, xml: layoutOf(imageName, lines, texts), lines, parts };
}
