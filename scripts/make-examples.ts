// Renders the example lines and pages and the probe line, and damages the examples.
// Usage: node scripts/make-examples.ts
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { Random } from '../src/base/random.ts';
import { findFonts, SHIPPED_FONTS } from '../src/corpus/fonts.ts';
import { chooseInk, layOnPaper, makePaper } from '../src/corpus/lay-on-paper.ts';
import { renderLine } from '../src/corpus/render.ts';
import { damageFiles } from '../src/damage/damage-files.ts';
import { encodePng } from '../src/formats/picture.ts';
import { blankRaster, crop, LINE_HEIGHT, paste, type Raster } from '../src/image/raster.ts';
import { resize, toSharp, toStrip } from '../src/image/resize.ts';
import { makePage, SENTENCES } from './example-page.ts';

const [font] = await findFonts(SHIPPED_FONTS);

async function writtenLine(text: string, random: Random): Promise<Raster> {
  const tight = await renderLine(text, font);
  const writing = blankRaster(tight.width + 16, 76, 1, 255);
  paste(writing, tight, 8, (writing.height - tight.height) >> 1);
  const narrowed = await resize(writing, 0.85 * writing.width, writing.height);
  return layOnPaper(narrowed, makePaper(narrowed.width, narrowed.height, random), chooseInk(random), random);
}

await mkdir('examples/clean', { recursive: true });
for (const [i, text] of SENTENCES.slice(0, 4).entries()) {
  await writeFile(
    `examples/clean/line${i + 1}.png`,
    await encodePng(await writtenLine(text, new Random('example', i))),
  );
  await writeFile(`examples/clean/line${i + 1}.gt.txt`, `${text}\n`);
}
await rm('examples/damaged', { recursive: true, force: true });
await damageFiles(['examples/clean'], 'examples/damaged', { seed: 1, severity: 1.5 });
await rm('examples/damaged/.tarmim', { recursive: true });

await mkdir('examples/pages', { recursive: true });
for (const number of [1, 2]) {
  const { damaged, xml } = await makePage(number, `leaf${number}.jpg`);
  await toSharp(damaged).jpeg({ quality: 88 }).toFile(`examples/pages/leaf${number}.jpg`);
  // The second has no layout, so that both ways are shown.
  if (number === 1) await writeFile('examples/pages/leaf1.xml', xml);
}

const probe = await toStrip(await writtenLine(SENTENCES[0], new Random('probe')));
await writeFile(
  'assets/probe.png',
  await encodePng(crop(probe, { left: 64, top: 0, width: 192, height: LINE_HEIGHT })),
);
