import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { unzipSync, zipSync } from 'fflate';
import PDFDocument from 'pdfkit';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { findImages } from '../src/formats/image-files.ts';
import { parseLayout } from '../src/formats/layout.ts';
import { decodePicture, listPages, readRgb } from '../src/formats/picture.ts';
import { psnr } from '../src/image/psnr.ts';
import { restore, restoreFiles } from '../src/index.ts';
import { folder, largestDifference, listing, oracle, reportIn, SHARED } from './support/helpers.ts';
import { otherScrap, page, pagePng, pixelsOf, scrap, scrapPng } from './support/pages.ts';

const twin = await pixelsOf((await restore(scrapPng)).image);
const errorsOf = (results) => results.flatMap(({ error }) => error ?? []);
const bytesOf = (text) => new TextEncoder().encode(text);

/** As Pillow saves the images in one file of that name. */
function saved(name, options, ...images) {
  const home = folder(Object.fromEntries(images.map((image, i) => [`${i}.png`, image])));
  oracle('files', 'save', join(home, name), JSON.stringify(options), ...images.map((_, i) => join(home, `${i}.png`)));
  return join(home, name);
}

function pdfWith(draw) {
  const document = new PDFDocument({ autoFirstPage: false });
  draw(document);
  document.end();
  return buffer(document);
}

describe('JPEG 2000', () => {
  test.each(['a.jp2', 'a.j2k'])('%s gives what its PNG twin gives', async (name) => {
    const { image, format } = await restore(readFileSync(saved(name, {}, scrapPng)));
    expect([format, largestDifference((await pixelsOf(image)).data, twin.data)]).toEqual(['png', 0]);
  });

  test('keeps 16 bits and grey', async () => {
    const deep = await sharp(scrapPng).toColourspace('grey16').png().toBuffer();
    const { pixels } = await decodePicture(readFileSync(saved('a.jp2', {}, deep)));
    expect(pixels.data).toEqual((await decodePicture(deep)).pixels.data);
  });

  test('that is cut short is refused', () =>
    expect(restore(readFileSync(saved('a.jp2', {}, scrapPng)).subarray(0, 90_000))).rejects.toThrow('cut short'));
});

test('a TIFF gives every page, and one bad page costs only itself', async () => {
  const path = saved(
    'book.tif',
    { compression: 'tiff_adobe_deflate' },
    scrapPng,
    await otherScrap(1),
    await otherScrap(2),
  );
  const [, strip] = oracle('files', 'strips', path, '1');
  writeFileSync(path, readFileSync(path).fill(255, strip, strip + 4000));
  const out = folder();
  const results = await restoreFiles([path], out);
  expect(results.map(({ error }) => Boolean(error))).toEqual([false, true, false]);
  expect(listing(out)).toEqual(['book_0001.tif', 'book_0003.tif', 'report.json']);
  expect(largestDifference((await readRgb(join(out, 'book_0001.tif'))).data, twin.data)).toBe(0);
  expect(reportIn(out).pages.map((entry) => entry.page)).toEqual([1, 2, 3]);
});

test.each([{}, { tile: true }, { bigtiff: true }])('no changed bit of a deflated TIFF %o is drawn', async (options) => {
  const whole = await sharp(scrapPng)
    .tiff({ compression: 'deflate', ...options })
    .toBuffer();
  expect(largestDifference((await decodePicture(whole)).pixels.data, scrap.data)).toBe(0);
  const errors = [];
  for (let i = 0; i < 40; i++) {
    const path = join(folder(), 'a.tif');
    const at = Math.floor((whole.length * (i + 1)) / 50);
    writeFileSync(path, whole.with(at, whole[at] ^ (1 << (i % 8))));
    await decodePicture(i % 2 ? path : readFileSync(path)).then(
      ({ pixels }) => expect(largestDifference(pixels.data, scrap.data)).toBe(0),
      ({ message }) => errors.push(message),
    );
  }
  expect(errors).toContainEqual(expect.stringContaining('checksum'));
});

test('the smaller copies in a pyramidal TIFF are not pages', async () => {
  const pyramid = await sharp(pagePng).tiff({ pyramid: true, tile: true }).toBuffer();
  expect([(await sharp(pyramid).metadata()).pages > 2, await listPages(pyramid)]).toEqual([true, [1]]);
});

describe('a PDF', () => {
  test("gives each scanned page at its image's own pixels, and names a page that has none", async () => {
    const file = await pdfWith((document) => {
      document.addPage({ size: [96, 81.6] }).image(scrapPng, 0, 0, { width: 96 });
      document.addPage().text('typed');
      document.addPage({ size: 'A4' }).image(scrapPng, 33.3, 71.7, { width: 411.1 });
      document.addPage({ size: [96, 81.6] }).image(scrapPng, 0, 0, { width: 96 }).page.dictionary.data.Rotate = 90;
    });
    const out = folder();
    const results = await restoreFiles([folder({ 'sub/book.pdf': file })], out, { strength: 0 });
    expect(errorsOf(results)).toEqual(['the page holds no scanned image']);
    for (const name of ['0001', '0003'])
      expect(largestDifference((await readRgb(join(out, `sub/book_${name}.png`))).data, scrap.data)).toBe(0);
    expect(await sharp(join(out, 'sub/book_0004.png')).metadata()).toMatchObject({
      width: 340,
      height: 400,
      density: 300,
    });
  });

  test('is written to read, in the order of its pages, and is not restored twice', async () => {
    const input = folder({ 'p10.png': pagePng, 'p2.png': scrapPng });
    const path = join(folder(), 'book.pdf');
    expect(await restoreFiles([input], path)).toMatchObject([{ outputs: [path] }, { outputs: [path] }]);
    expect(psnr(twin, (await decodePicture(path, { page: 1 })).pixels)).toBeGreaterThan(35);
    expect((await decodePicture(path, { page: 2 })).pixels).toMatchObject({ width: 1000, height: 1300 });
    expect((await restoreFiles([path], folder())).map(({ note }) => note)).toEqual(
      Array(2).fill(expect.stringContaining('twice')),
    );
  });

  test('that is damaged says so', async () => {
    expect(errorsOf(await restoreFiles([folder({ 'a.pdf': '%PDF-1.4 and no more' })], folder()))).toEqual([
      'the PDF is damaged or cut short',
    ]);
  });
});

describe('a ZIP', () => {
  const zipped = (entries) => join(folder({ 'export.zip': zipSync(entries) }), 'export.zip');

  test('from eScriptorium goes back as one that it imports as new pages', async () => {
    const mets = '<mets><FLocat href="leaf.png"/><FLocat href="a.png"/></mets>';
    const input = zipped({
      'leaf.xml': bytesOf(page.xml),
      'a.png': scrapPng,
      'leaf.png': pagePng,
      'METS.xml': bytesOf(mets),
      '__MACOSX/._a.png': bytesOf('x'),
    });
    const path = join(folder(), 'book.zip');
    expect(errorsOf(await restoreFiles([input], path))).toEqual([]);
    const entries = unzipSync(readFileSync(path));
    expect(Object.keys(entries)).toEqual(['leaf.restored.png', 'a.restored.png', 'leaf.restored.xml']);
    const xml = new TextDecoder().decode(entries['leaf.restored.xml']);
    expect(parseLayout(xml)).toEqual({ ...parseLayout(page.xml), imageName: 'leaf.restored.png' });
    expect(xml).not.toMatch(/POINTS="[^"]*,/);
    expect(JSON.parse(readFileSync(`${path}.report.json`, 'utf8')).pages).toHaveLength(2);
    const first = readFileSync(path);
    await restoreFiles([input], path);
    expect(readFileSync(path).equals(first)).toBe(true);
    await expect(restoreFiles([path], path)).rejects.toThrow('replace the input');
  });

  test('from Transkribus is mirrored, and one with no images takes them from a second input', async () => {
    const xml = bytesOf(page.xml);
    const whole = zipped({
      '7/كتاب/leaf.png': pagePng,
      '7/كتاب/alto/leaf.xml': xml,
      '7/كتاب/metadata.xml': bytesOf('<a/>'),
    });
    const [out, other] = [folder(), folder()];
    await restoreFiles([whole], out);
    expect(listing(join(out, '7/كتاب'))).toEqual(['leaf.png', 'leaf.xml']);
    const bare = zipped({ 'leaf.xml': xml });
    await expect(restoreFiles([bare], other)).rejects.toThrow('give the folder of images as another input');
    await restoreFiles([bare, folder({ 'leaf.png': pagePng })], other);
    expect(readFileSync(join(other, 'leaf.xml'))).toEqual(readFileSync(join(out, '7/كتاب/leaf.xml')));
  });

  test('cannot write outside the output folder, or unpack without end', async () => {
    const home = folder();
    const input = zipped({
      '../up.png': scrapPng,
      '/root.png': scrapPng,
      'a\\..\\..\\b.png': scrapPng,
      'good.png': scrapPng,
      'bomb.png': new Uint8Array(260e6),
    });
    const errors = errorsOf(await restoreFiles([input], join(home, 'out')));
    expect(errors).toEqual([
      expect.stringContaining('the limit is 100'),
      ...Array(3).fill('its name points outside the archive'),
    ]);
    expect(listing(home)).toEqual(['out', 'out/good.png', 'out/report.json']);
  });
});

test('an image past the pixel limit is refused from its header', async () => {
  const header = Buffer.from(await sharp(scrapPng).jpeg().toBuffer());
  header.writeUInt32BE(0xea60ea60, header.indexOf(Buffer.of(0xff, 0xc0)) + 5);
  await expect(restore(header)).rejects.toThrow('expected at most 500 megapixels, got 60000 × 60000');
});

describe.skipIf(!SHARED)('the format samples', () => {
  const samples = (...kinds) => kinds.map((kind) => join(SHARED, 'formats', kind));

  test('are restored, at their own depth and colour, but for old-style JPEG in TIFF', async () => {
    const out = folder();
    const results = await restoreFiles(samples('pngsuite', 'tiff', 'jpeg', 'jp2', 'webp'), out);
    expect(errorsOf(results)).toEqual([expect.stringMatching(/Old-style JPEG|compress/)]);
    for (const { input, outputs } of results.filter((result) => !result.error && !result.input.includes(', page'))) {
      const [before, after] = await Promise.all([input, outputs[0]].map((path) => decodePicture(path)));
      const describe = ({ pixels, profile }) => [input, { ...pixels, data: pixels.data.constructor.name }, profile];
      expect(describe(after)).toEqual(describe(before));
    }
    expect(listing(out).filter((name) => name.startsWith('g4-multi'))).toHaveLength(3);
  });

  test('are turned upright whatever their tag', async () => {
    const [upright, ...others] = await Promise.all(
      (await findImages(samples('exif'))).map(({ path }) => readRgb(path)),
    );
    for (const other of others) expect(psnr(upright, other)).toBeGreaterThan(24);
  });
});
