import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { openDataset } from '../src/corpus/dataset.ts';
import { cutLine, loadScan, loadStrips } from '../src/corpus/lines.ts';
import { listFiles } from '../src/formats/image-files.ts';
import { linePolygons, readLayout } from '../src/formats/layout.ts';
import { example, folder, SHARED } from './support/helpers.ts';

const png = readFileSync(example('clean', 1));
const blank = () => sharp({ create: { width: 400, height: 600, channels: 3, background: '#ccbb99' } });
const page = await blank().png().toBuffer();
const summary = (scans) => scans.map(({ manuscript, split, damaged, text }) => [manuscript, split, damaged, text]);

const alto = (
  image,
  size = 'WIDTH="400" HEIGHT="600"',
) => `\ufeff<?xml version="1.0"?><alto xmlns="https://www.loc.gov/standards/alto/ns-v3#">
<Description><sourceImageInformation><fileName>${image}</fileName></sourceImageInformation></Description><Layout><Page ${size}>
<TextLine HPOS="10" VPOS="20" WIDTH="300" HEIGHT="50"><String CONTENT="باب"/><SP/><String CONTENT="العلم"/></TextLine>
<TextLine><Shape><Polygon POINTS="10,100 310.5,110 300,160 -5,150"/></Shape><String CONTENT="a &amp; b"/></TextLine>
<TextLine BASELINE="10 300 300 300"><String CONTENT="خط"/></TextLine><TextLine/></Page></Layout></alto>`;

describe('pages', () => {
  test('ALTO gives boxes, polygons and bands around baselines, cut as published', async () => {
    const [scan] = await openDataset(
      [folder({ 'codex/p.png': page, 'codex/alto/p.xml': alto('C:\\scans\\p.png'), 'codex/METS.xml': '<mets/>' })],
      0,
    );
    const { image, lines } = await loadScan(scan);
    expect(lines.map(({ stem, text }) => [stem, text])).toEqual([
      ['codex__p_line000', 'باب العلم'],
      ['codex__p_line001', 'a & b'],
      ['codex__p_line002', 'خط'],
    ]);
    const [box, polygon] = lines.map((line) => cutLine(image, line.polygon));
    expect([box.width, box.height, box.data[0]]).toEqual([304, 54, 0xcc]);
    expect([polygon.width, polygon.height, polygon.data[0]]).toEqual([315, 68, 255]);
  });

  test('coordinates follow a resized image, and the unturned pixels where only they fit', async () => {
    const turned = await blank().withMetadata({ orientation: 6 }).jpeg().toBuffer();
    const scans = await openDataset(
      [
        folder({
          'a.png': page,
          'a.xml': alto('a.png', 'WIDTH="800" HEIGHT="1200"'),
          'b.jpg': turned,
          'b.xml': alto('b.jpg'),
        }),
      ],
      0,
    );
    const [resized, unturned] = await Promise.all(scans.map(loadScan));
    expect(resized.lines[0].polygon[2]).toEqual([155, 35]);
    expect([unturned.image.width, unturned.lines[0].polygon[2]]).toEqual([400, [310, 70]]);
  });

  test("PAGE gives the line's main text, or else its words", async () => {
    const text = (value, index = 0) => `<p:TextEquiv index="${index}"><p:Unicode>${value}</p:Unicode></p:TextEquiv>`;
    const line = (inner) => `<p:TextLine><p:Coords points="5,5 200,5 200,50 5,50"/>${inner}</p:TextLine>`;
    const words = `<p:Word>${text('في')}</p:Word><p:Word>${text('الخط')}</p:Word>`;
    const xml = `<p:PcGts xmlns:p="urn:page"><p:Page imageFilename="p.png" imageWidth="400" imageHeight="600">${line(words + text('لا', 2) + text('نعم', 1))}${line(words)}</p:Page></p:PcGts>`;
    const strips = await loadStrips(await openDataset([folder({ 'p.png': page, 'page/p.xml': xml })], 0));
    expect(strips.map((strip) => [strip.text, strip.image.height])).toEqual([
      ['نعم', 64],
      ['في الخط', 64],
    ]);
  });

  test('broken XML and a missing image are named', async () => {
    await expect(openDataset([folder({ 'p.png': page, 'p.xml': '<alto><Page>' })], 0)).rejects.toThrow(/p\.xml: /);
    await expect(openDataset([folder({ 'q.xml': alto('gone.png') })], 0)).rejects.toThrow(
      /q\.xml: its image "gone.png" is in neither/,
    );
  });

  test.skipIf(!SHARED)('every sample of ALTO and PAGE loads', async () => {
    const files = (await Promise.all(['alto', 'page'].map((kind) => listFiles(join(SHARED, 'formats', kind))))).flat();
    for (const file of files.filter((name) => /\.(xml|alto)$/.test(name))) {
      const layout = await readLayout(file);
      expect(layout.lines.length, file).toBe(readFileSync(file, 'utf8').match(/<(\w+:)?TextLine[\s>/]/g)?.length ?? 0);
      expect(linePolygons(layout, { width: 1000, height: 1000 }).flat(2).some(Number.isNaN), file).toBe(false);
    }
  });
});

describe('manuscripts and splits', () => {
  test('books.csv is read as a spreadsheet saves it, also for one manuscript given alone', async () => {
    const books = '\ufeffBook_ID;Split;Condition\r\n"a";Train ;clean\r\n;;\r\nb;test;Damaged\r\n';
    const data = folder({
      'books.csv': books,
      'a/1.png': png,
      'a/1.gt.txt': '\ufeffنص',
      'a/._1.png': 'x',
      'b/lines/2.PNG': png,
    });
    expect(summary(await openDataset([data], 0))).toEqual([
      ['a', 'train', false, 'نص'],
      ['b', 'test', true, undefined],
    ]);
    expect(summary(await openDataset([join(data, 'b')], 0))).toEqual([['b', 'test', true, undefined]]);
  });

  test('the AraMS-28k-HTR layout is found by file name', async () => {
    const row = (book, split) => `${book},p1,0,main,${split},a;b,"نص, آخر",Elsewhere/images/${book}__p1_line000.png\n`;
    const metadata = `book_id,page_id,line_idx,line_type,split,crop_src,gt_text,img_path\n${row('book_10', 'train')}${row('book_09', 'test')}`;
    const data = folder({
      'metadata.csv': metadata,
      'images/book_09__p1_line000.png': png,
      'images/book_10__p1_line000.png': png,
      'images/book_10__p1_line000.gt.txt': 'نص',
    });
    expect(summary(await openDataset([data], 0))).toEqual([
      ['book_09', 'test', false, 'نص, آخر'],
      ['book_10', 'train', false, 'نص'],
    ]);
  });

  test('without a table, whole manuscripts are split by the seed', async () => {
    const data = folder(
      Object.fromEntries([...'abcdefghij'].flatMap((book) => [1, 2].map((n) => [`${book}/${n}.png`, png]))),
    );
    const splits = async (seed) => (await openDataset([data], seed)).map(({ split }) => split);
    const first = await splits(1);
    expect(first.every((split, i) => split === first[i - (i % 2)])).toBe(true);
    expect(['train', 'val', 'test'].map((name) => first.filter((split) => split === name).length)).toEqual([16, 2, 2]);
    expect(await splits(1)).toEqual(first);
    expect(await splits(2)).not.toEqual(first);
  });

  test.each([
    ['book_id,split\na,train\na,test\n', 'manuscript a is in both train and test'],
    ['book_id,split\na,dev\n', 'expected the split train, val or test, got "dev"'],
    ['book_id,split\n', 'lists no manuscript'],
    ['book_id,split\n,train\n', 'no book_id'],
    ['book,split\na,train\n', 'expected a column named book_id'],
  ])('a bad table is refused: %j', (books, message) =>
    expect(openDataset([folder({ 'books.csv': books, 'a/1.png': png })], 0)).rejects.toThrow(message),
  );

  test.skipIf(!SHARED)('the corpus has its 1,382 lines', async () => {
    const scans = await openDataset([join(SHARED, 'corpus/manuscripts')], 0);
    const count = (keep) => scans.filter(keep).flatMap((scan) => scan.layout.lines).length;
    expect([count(() => true), count((scan) => scan.split === 'test' && scan.damaged)]).toEqual([1382, 78]);
  });
});
