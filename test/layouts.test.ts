import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { readText } from '../src/base/files.ts';
import { listFiles } from '../src/formats/image-files.ts';
import { pageLines, parseLayout } from '../src/formats/layout.ts';
import { copyLayout } from '../src/formats/layout-copy.ts';
import { readRgb } from '../src/formats/picture.ts';
import { restoreFiles } from '../src/index.ts';
import { folder, listing, oracle, reportIn, SHARED } from './support/helpers.ts';
import { otherScrap, scrapPng } from './support/pages.ts';

const line = (id, points, baseline = '10,50 390,50') =>
  `<TextLine id="${id}">${points === undefined ? '' : `<Coords points="${points}"/>`}${baseline && `<Baseline points="${baseline}"/>`}<TextEquiv><Unicode>نص &lt;${id}&gt;\u2028&amp;</Unicode></TextEquiv></TextLine>`;
const pageXml = (image, lines = line('a', '10,10 390,10 390,74 10,74'), size = 'imageWidth="400" imageHeight="340"') =>
  `<PcGts xmlns="https://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"><Metadata><v:Own xmlns:v="urn:vendor"/></Metadata><Page imageFilename="${image}" ${size}><TextRegion id="r">${lines}</TextRegion></Page></PcGts>`;

async function run(files, inputs = ['.'], options = {}) {
  const [home, out] = [folder(files), folder()];
  const results = await restoreFiles(
    inputs.map((input) => join(home, input)),
    out,
    options,
  );
  return { out, errors: results.flatMap(({ error }) => error ?? []), pages: reportIn(out).pages };
}

test('the XML is copied whole, with the new image and a note; crops come with their text', async () => {
  const xml = pageXml('a &amp; b.jpg');
  const { out } = await run(
    { 'a & b.jpg': await sharp(scrapPng).jpeg().toBuffer(), 'a & b.xml': `\ufeff${xml}` },
    ['.'],
    { crops: true },
  );
  const copy = readFileSync(join(out, 'a & b.xml'), 'utf8');
  expect(copy.replace(/<MetadataItem[^>]*A restoration[^>]*>/, '').split('\n')[1]).toBe(xml.replace('.jpg', '.png'));
  expect(readFileSync(join(out, 'a & b.lines/a & b_line000.gt.txt'), 'utf8')).toBe('نص <a>\u2028&\n');
  expect(await readRgb(join(out, 'a & b.lines/a & b_line000.png'))).toMatchObject({ width: 384, height: 68 });
});

test('odd geometry is used as far as it goes, and counted', async () => {
  const lines = [
    line('spaces', '10.5 10.2 390 10 390 74 10 74'),
    line('outside', '-50,74 900,74 900,138 -50,138'),
    line('crossed', '10,138 390,202 390,138 10,202'),
    line('point', '10,210', '10,250 390,250'),
    line('none', undefined, '10,310 390,310'),
    line('unbased', '10,266 390,266 390,330 10,330', ''),
    line('nothing', undefined, ''),
  ];
  const { pages, errors } = await run({ 'a.png': scrapPng, 'a.xml': pageXml('a.png', lines.join('')) });
  expect([errors, pages[0].faultyLines]).toEqual([[], 5]);
  expect(pages[0].lines.map(({ box }) => box?.width)).toEqual([380, 400, 380, 380, 380, 380, undefined]);
  expect(pages[0].lines[2].faults).toEqual(['self-crossing polygon']);
});

test.each(['mm10', 'inch1200', 'pixel'])('ALTO in %s is scaled by the image over the page', async (unit) => {
  const xml = `<alto><Description><MeasurementUnit>${unit}</MeasurementUnit></Description><Layout><Page WIDTH="2000" HEIGHT="1700"><TextLine ID="l" HPOS="50" VPOS="50" WIDTH="1900" HEIGHT="320"/></Page></Layout></alto>`;
  const { pages } = await run({ 'a.png': scrapPng, 'a.xml': xml });
  expect(pages[0].lines[0].box).toEqual({ left: 10, top: 10, width: 380, height: 64 });
});

test('an orientation tag is applied once, unless the layout fits only the unturned pixels', async () => {
  const tagged = await sharp(scrapPng).withMetadata({ orientation: 6 }).jpeg().toBuffer();
  const { out } = await run({ 'a.jpg': tagged, 'a.xml': pageXml('a.jpg'), 'b.jpg': tagged });
  const sizes = await Promise.all(['a.png', 'b.png'].map((name) => sharp(join(out, name)).metadata()));
  expect(sizes.map(({ width, orientation = 1 }) => [width, orientation])).toEqual([
    [400, 1],
    [340, 1],
  ]);
});

describe("a layout's image", () => {
  test.each([
    ['beside it', 'p.xml', 'a.png', 'a.png', ['.']],
    ['in a folder below it', 'p.xml', 'img/a.png', 'img/a.png', ['.']],
    ['above it', 'page/p.xml', 'a.png', 'a.png', ['.']],
    ['above it, when only the XML is given', 'alto/p.xml', 'a.png', 'a.png', ['alto/p.xml']],
    ['in a sister folder', 'alto/p.xml', 'a.png', 'images/a.png', ['.']],
    ['on another machine', 'p.xml', 'D:\\scans\\a.png', 'a.png', ['.']],
    ['in a second input, with another ending', 'export/p.xml', 'a.jpg', 'scans/a.png', ['export', 'scans']],
  ])('is found %s', async (_, xml, named, image, inputs) => {
    const { errors, pages } = await run({ [xml]: pageXml(named), [image]: scrapPng, 'METS.xml': '<mets' }, inputs);
    expect([errors, pages.length, pages[0].lines[0].id]).toEqual([[], 1, 'a']);
  });

  test("is never another volume's, and never outside the inputs", async () => {
    const files = {
      'in/v1/a.xml': pageXml('a.png'),
      'in/v2/a.png': scrapPng,
      'in/x.xml': pageXml('../secret.png'),
      'secret.png': await otherScrap(1),
    };
    const { errors, out } = await run(files, ['in']);
    expect(errors).toEqual([
      expect.stringMatching(/"a.png" is not in .*v1, nor/),
      expect.stringContaining('"../secret.png" is not in'),
    ]);
    expect(listing(out)).toEqual(['report.json', 'v2', 'v2/a.png']);
  });
});

test.each([
  ['an entity', '<!DOCTYPE a [<!ENTITY x SYSTEM "secret.txt">]><alto>&x;</alto>', 'declares entities'],
  ['too much XML', `<alto>${' '.repeat(33e6)}</alto>`, 'at most 32 MB'],
  ['another encoding', Buffer.from('\ufeff<alto/>', 'utf16le'), 'not UTF-8'],
  ['a file cut short', '<alto><Layout>', 'unclosed'],
])('%s is refused by its cause, and costs nothing else', async (_, xml, cause) => {
  const { errors, out } = await run({ 'a.png': scrapPng, 'a.xml': xml, 'secret.txt': 'secret' });
  expect(errors).toEqual([expect.stringContaining(cause)]);
  expect(listing(out)).toEqual(['a.png', 'report.json']);
});

test.skipIf(!SHARED)('every sample layout loads, keeps its lines, and validates if it did before', async () => {
  const samples = (await Promise.all(['alto', 'page'].map((kind) => listFiles(join(SHARED, 'formats', kind)))))
    .flat()
    .filter((path) => /\.(xml|alto)$/.test(path));
  const copies = {};
  for (const path of samples) {
    const xml = await readText(path);
    copies[basename(path)] = copyLayout(xml, 'new.png', 'A note');
    const layout = parseLayout(xml);
    expect(parseLayout(copies[basename(path)])).toEqual({ ...layout, imageName: 'new.png' });
    expect(pageLines(layout, layout).filter(({ polygon }) => polygon).length).toBeGreaterThanOrEqual(
      layout.lines.length / 2 - 2,
    );
    expect(copies[basename(path)]).toContain('A note');
  }
  const home = folder(copies);
  const validity = (paths) => oracle('files', 'validate', join(SHARED, 'formats/xsd'), ...paths);
  const before = validity(samples);
  expect(validity(samples.map((path) => join(home, basename(path))))).toEqual(before);
  expect(before.filter((schemas) => schemas.length > 0).length).toBeGreaterThan(10);
});
