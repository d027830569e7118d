// Renders the example lines and the probe line, and damages the examples. Usage: tsx scripts/make-examples.ts
import { mkdir, writeFile } from 'node:fs/promises';
import { Random } from '../src/base/random.js';
import { findFonts, SHIPPED_FONTS } from '../src/corpus/fonts.js';
import { chooseInk, layOnPaper, makePaper } from '../src/corpus/lay-on-paper.js';
import { renderLine } from '../src/corpus/render.js';
import { damageFiles } from '../src/damage/damage-files.js';
import { encodePng } from '../src/formats/picture.js';
import { blankRaster, crop, LINE_HEIGHT, paste, type Raster } from '../src/image/raster.js';
import { resize, toStrip } from '../src/image/resize.js';

const SENTENCES = [
  'وجدت هذه النسخة في خزانة قديمة بين كتب كثيرة',
  'أكلت الأرضة بعض أوراقها وأصاب الماء أطرافها',
  'فقابلتها على أصل صحيح وأثبت ما بقي من حروفها',
  'وتركت موضع ما ذهب منها بياضا ولم أزد فيه شيئا',
];

const [font] = await findFonts(SHIPPED_FONTS);

async function writtenLine(text: string, random: Random): Promise<Raster> {
  const tight = await renderLine(text, font);
  const writing = blankRaster(tight.width + 16, 76, 1, 255);
  paste(writing, tight, 8, (writing.height - tight.height) >> 1);
  const narrowed = await resize(writing, 0.85 * writing.width, writing.height);
  return layOnPaper(narrowed, makePaper(narrowed.width, narrowed.height, random), chooseInk(random), random);
}

await mkdir('examples/clean', { recursive: true });
for (const [i, text] of SENTENCES.entries()) {
  await writeFile(
    `examples/clean/line${i + 1}.png`,
    await encodePng(await writtenLine(text, new Random('example', i))),
  );
  await writeFile(`examples/clean/line${i + 1}.gt.txt`, `${text}\n`);
}
await damageFiles(['examples/clean'], 'examples/damaged', { seed: 1, severity: 1.5 });

const probe = await toStrip(await writtenLine(SENTENCES[0], new Random('probe')));
await writeFile(
  'assets/probe.png',
  await encodePng(crop(probe, { left: 64, top: 0, width: 192, height: LINE_HEIGHT })),
);
