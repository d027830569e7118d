import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { restore } from '../src/index.ts';
import { CLI, example, folder, listing, tarmim } from './support/helpers.ts';

const png = readFileSync(example('damaged', 1));
const tiff = await sharp(png).tiff({ compression: 'lzw' }).toBuffer();

test('restores with no Python or compiler, names the engine, and gives what the library gives', async () => {
  const [out, home] = [folder(), folder()];
  const run = spawnSync(process.execPath, [CLI, 'restore', example('damaged', 1), '-o', out, '--changes'], {
    encoding: 'utf8',
    env: { PATH: '', HOME: home },
  });
  expect(run).toMatchObject({ status: 0, stderr: expect.stringMatching(/ONNX Runtime [\d.]+ \(native/) });
  expect(listing(out)).toEqual(['line1.changes.png', 'line1.png', 'report.json']);
  expect(readdirSync(join(home, '.cache/tarmim'))).toEqual(['compiled']);
  expect(readFileSync(join(out, 'line1.png'))).toEqual((await restore(png)).image);
});

test('names each broken file, finishes the others, and exits with 1', () => {
  const input = folder({
    'a.png': png.subarray(0, 900),
    'b.jpg': 'words',
    'c.png': '',
    'سطر, ١.PNG': png,
    'd.TIF': tiff,
    '._d.png': 'x',
    'Thumbs.db': 'x',
  });
  const out = folder();
  const { status, stderr } = tarmim('restore', input, join(input, 'gone.png'), '-o', out);
  expect(status).toBe(1);
  expect(stderr.match(/^tarmim: .*?\w+\.\w+: ./gm)).toHaveLength(4);
  expect(listing(out)).toEqual(['d.tif', 'report.json', 'سطر, ١.png']);
});

test('no result replaces another', () => {
  const [first, second] = [
    folder({ 'a.png': png, 'a.tif': tiff, 'sub/a.png': png, 'b.png': png, 'b.changes.png': png }),
    folder({ 'A.png': png }),
  ];
  const out = folder();
  expect(tarmim('restore', first, second, '-o', out, '--changes').status).toBe(0);
  expect(listing(out).filter((name) => name.includes('.'))).toHaveLength(13);
  expect(listing(out)).toEqual(expect.arrayContaining(['a_png.png', 'a_tif.tif', 'A_png_2.png', 'sub/a.png']));
});

test.each(['restore', 'damage'])('%s refuses to replace an input, by any name', (command) => {
  const input = folder({ 'a.png': png });
  const link = join(folder(), 'link');
  symlinkSync(input, link);
  for (const out of [input, link]) {
    expect(tarmim(command, join(input, 'a.png'), '-o', out)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('replace the input'),
    });
  }
  expect(readFileSync(join(input, 'a.png'))).toEqual(png);
});

test.each([
  ['restore', 'line1.png', '--strength', 0.5],
  ['damage', 'line1.png', '--seed', 5],
  ['read', 'line1.txt', '--reader', 'node --version'],
])("%s replaces its own results, and never the user's %s", (command, name, ...otherOptions) => {
  const out = folder();
  const run = (...options) => tarmim(command, example('damaged', 1), '-o', out, ...options);
  run();
  const first = readFileSync(join(out, name));
  expect(run(...otherOptions).status).toBe(0);
  expect(readFileSync(join(out, name)).equals(first)).toBe(false);
  writeFileSync(join(out, name), 'my own work');
  expect(run()).toMatchObject({ status: 1, stderr: expect.stringContaining('not replaced') });
  expect(readFileSync(join(out, name), 'utf8')).toBe('my own work');
});

test('an output folder inside the input is not read as input', () => {
  const input = folder({ 'a.png': png });
  for (const _ of [1, 2]) expect(tarmim('restore', input, '-o', join(input, 'out')).status).toBe(0);
  expect(listing(input)).toEqual(['a.png', 'out', 'out/a.png', 'out/report.json']);
});

test.each([
  [[folder({ 'notes.txt': '' })], 'no images'],
  [[example('clean', 1), '--strength', 'much'], 'from 0 to 1'],
  [[example('clean', 1), '--model', 'huge'], 'one of compact'],
  [[example('clean', 1), '--device', 'tpu'], 'expected cpu'],
])('%j is a plain error that writes nothing', (args, message) => {
  const out = join(folder(), 'out');
  const { status, stderr } = tarmim('restore', ...args, '-o', out);
  expect([status, existsSync(out)]).toEqual([1, false]);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain('    at ');
});

test('the import check refuses an import that points up', () => {
  const source = folder({
    'image/a.ts': "import { b } from '../train/b.ts';",
    'train/b.ts': "import { a } from '../image/a.ts';",
  });
  const { status, stderr } = spawnSync(process.execPath, ['scripts/check-imports.ts', source], { encoding: 'utf8' });
  expect([status, stderr.match(/which is above it/g).length]).toEqual([1, 1]);
});
