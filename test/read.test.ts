import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { encodePng, readRgb } from '../src/formats/picture.ts';
import { blankRaster, paste } from '../src/image/raster.ts';
import { straightened } from '../src/image/straighten.ts';
import { read, readFiles } from '../src/index.ts';
import { characterErrors, errorRate } from '../src/text/edits.ts';
import { example, exampleText, folder, tarmim } from './support/helpers.ts';

const cerOf = (texts) => errorRate(texts.map((text, i) => characterErrors(exampleText(i + 1), text)));
const readExamples = async (reader) => (await readFiles(['examples/clean'], { reader })).map(({ text }) => text);
const hasTesseract = /^ara$/m.test(spawnSync('tesseract', ['--list-langs'], { encoding: 'utf8' }).stdout ?? '');
if (!hasTesseract) console.warn('Tesseract with Arabic is not installed: its test is skipped.');

test.each(['reader', 'critic'])('the shipped %s reads the examples in logical order', async (reader) => {
  expect(cerOf(await readExamples(reader))).toBeLessThan(8);
});

test('black around a crop is not read as ink, and blank paper says nothing', async () => {
  const line = await readRgb(example('clean', 1));
  const padded = blankRaster(line.width + 8, line.height + 8, 3);
  paste(padded, line, 4, 4);
  expect(cerOf([await read(await encodePng(padded))])).toBeLessThan(8);
  expect(await read(await encodePng(blankRaster(300, 64, 3, 200)))).toBe('');
});

test.each([
  [8, 'white'],
  [-15, 'black'],
])(
  'a polygon crop that slants by %i degrees, with %s outside, reads as a level one does',
  async (angle, background) => {
    const slanting = await sharp(example('clean', 1)).rotate(angle, { background }).png().toBuffer();
    expect(cerOf([await read(slanting)])).toBeLessThan(8);
  },
);

test('a sliver is not straightened into an endless line', () => {
  const [line, sliver] = [200, 0].map((level) => blankRaster(900, 64, 1, level));
  paste(sliver, blankRaster(900, 1, 1, 255), 0, 30);
  expect(straightened(line, sliver)).toBe(line);
  expect(straightened(line, blankRaster(900, 64, 1))).toBe(line);
});

test('the command prints or writes, and names what is no line', async () => {
  const text = await read(readFileSync(example('clean', 1)));
  expect(tarmim('read', example('clean', 1)).stdout).toBe(`${text}\n`);
  const [out, page] = [folder(), folder({ 'page.png': await encodePng(blankRaster(600, 800, 3, 200)) })];
  expect(tarmim('read', page, 'examples/clean', '-o', out)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('page.png: expected one line'),
  });
  expect(readFileSync(join(out, 'line1.txt'), 'utf8')).toBe(`${text}\n`);
});

test.skipIf(!hasTesseract)('Tesseract reads the examples', async () => {
  expect(cerOf(await readExamples('tesseract'))).toBeLessThan(25);
});

describe('an outside program', async () => {
  const widths = await Promise.all([1, 2, 3, 4].map(async (n) => `${(await readRgb(example('clean', n))).width}`));
  const preamble =
    "const fs = require('fs'), args = process.argv.slice(2), width = (file) => String(fs.readFileSync(file).readUInt32BE(16));";
  const program = (body) => `node "${join(folder({ 'my reader.cjs': preamble + body }), 'my reader.cjs')}"`;

  test.each([
    ['', 'console.log(width(args[0]))'],
    ['--in={image} {text}', 'fs.writeFileSync(args[1], width(args[0].slice(5)))'],
    ['{images}', 'for (const file of args) console.log(width(file))'],
    [
      '[ -i {image} {text} ] ocr',
      "for (let i = 0; args[i] === '-i'; i += 3) fs.writeFileSync(args[i + 2], width(args[i + 1]))",
    ],
  ])('is given its files as %j', async (args, body) => {
    expect(await readExamples(`${program(body)} ${args}`)).toEqual(widths);
  });

  test('gets no shell', async () => {
    expect((await readExamples(`${program('console.log(args[0], args[1])')} $HOME ;`))[0]).toBe('$HOME ;');
  });

  test('is named when it fails, is missing, or miscounts', async () => {
    await expect(readExamples(program("console.error('no model'); process.exit(2)"))).rejects.toThrow(
      'failed: no model',
    );
    await expect(readExamples('no-such-reader')).rejects.toThrow('not installed');
    await expect(readExamples(`${program("console.log('\\n'.repeat(7))")} {images}`)).rejects.toThrow('gave 8 texts');
  });
});

test('many lines are shared among processes, and come back in order with their errors', async () => {
  const lines = Array.from({ length: 300 }, (_, i) => [`${i}.png`, readFileSync(example('clean', 1 + (i % 4)))]);
  const input = folder({ ...Object.fromEntries(lines), '3.png': 'not a picture' });
  const shared = await readFiles([input], { threads: 2 });
  expect(shared).toEqual(await readFiles([input], { threads: 1 }));
  expect(shared.filter(({ error }) => error).map(({ input }) => input)).toEqual([join(input, '3.png')]);
  expect(new Set(shared.map(({ text }) => text)).size).toBe(5);
});
