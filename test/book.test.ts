import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { sha256 } from '../src/base/files.ts';
import { Restorer, restoreFiles } from '../src/index.ts';
import { CLI, folder, listing, reportIn, tarmim } from './support/helpers.ts';
import { otherScrap, page, pagePng } from './support/pages.ts';

const COUNT = 12;
const scans = {};
for (let n = 1; n <= COUNT; n++) scans[`${n > 9 ? 'end/' : ''}p${n}.png`] = await otherScrap(n);
const book = folder(scans);

const filesIn = (out) => listing(out).filter((name) => statSync(join(out, name)).isFile());
const hashes = (out) => Object.fromEntries(filesIn(out).map((name) => [name, sha256(readFileSync(join(out, name)))]));
const inodes = (out) =>
  Object.fromEntries(
    filesIn(out).map((name) => [name, `${statSync(join(out, name)).ctimeMs} ${statSync(join(out, name)).ino}`]),
  );
const start = (...args) => spawn(process.execPath, [CLI, 'restore', ...args, '--threads', '1'], { stdio: 'ignore' });
const statusOf = async (child) => (await once(child, 'exit'))[0];

const reference = folder();
await restoreFiles([book], reference);
const whole = hashes(reference);

/** The results that `job` writes again. */
async function redoneBy(out, job) {
  const before = inodes(out);
  await job();
  return Object.entries(inodes(out)).flatMap(([name, inode]) =>
    inode === before[name] || name === 'report.json' ? [] : name,
  );
}

test('the report lists each page and line, in the order of the pages', () => {
  const { pages } = reportIn(reference);
  expect(pages.map(({ output }) => output.match(/\d+/)[0])).toEqual([
    '10',
    '11',
    '12',
    '1',
    '2',
    '3',
    '4',
    '5',
    '6',
    '7',
    '8',
    '9',
  ]);
  expect(pages[3]).toMatchObject({
    source: 'p1.png',
    sha256: sha256(scans['p1.png']),
    look: 'faithful',
    fill: true,
    kind: 'page',
  });
  expect(pages[3].lines).toEqual(
    Array(5).fill(expect.objectContaining({ inkAdded: expect.any(Number), inkRemoved: expect.any(Number) })),
  );
});

test('a sample comes first, and the whole book does not redo it', async () => {
  const out = folder();
  await restoreFiles([book], out, { pages: '4-5, 12-' });
  expect(listing(out)).toEqual(['p1.png', 'p2.png', 'p9.png', 'report.json']);
  expect(await redoneBy(out, () => restoreFiles([book], out))).toHaveLength(COUNT - 3);
  expect(hashes(out)).toEqual(whole);
  for (const pages of ['0', '5-2', 'one', '1 2', '13-'])
    await expect(restoreFiles([book], out, { pages })).rejects.toThrow('pages: ');
});

test('after kill -9 nothing is half written, and the same command goes on', async () => {
  const out = folder();
  const child = start(book, '-o', out);
  const records = join(out, '.tarmim/pages');
  while (!existsSync(records) || readdirSync(records).length < 3) await sleep(5);
  child.kill('SIGKILL');
  await statusOf(child);
  expect(whole).toMatchObject(hashes(out));
  expect((await redoneBy(out, () => tarmim('restore', book, '-o', out))).length).toBeLessThanOrEqual(COUNT - 3);
  expect(hashes(out)).toEqual(whole);
  expect(readdirSync(join(out, '.tarmim/partial/restore'))).toEqual([]);
});

test('a full disk stops the run with nothing half written, and the same command goes on', async () => {
  const out = folder();
  // Every large write after the third gets half way, as it would on a disk that has filled.
  const fillDisk = `import fs from 'node:fs'; import { syncBuiltinESMExports } from 'node:module'; let writes = 0;
    const failing = (write) => (path, data) => { if (!(data.length > 1e5) || ++writes <= 3) return write(path, data);
      plain(path, data.subarray(0, 5e4)); throw Object.assign(new Error('no space left'), { code: 'ENOSPC' }); };
    const plain = fs.writeFileSync; fs.writeFileSync = failing(plain); fs.promises.writeFile = failing(fs.promises.writeFile); syncBuiltinESMExports();`;
  const child = spawn(process.execPath, [
    '--import',
    `data:text/javascript,${encodeURIComponent(fillDisk)}`,
    CLI,
    'restore',
    book,
    '-o',
    out,
  ]);
  const [told, status] = await Promise.all([child.stderr.toArray(), statusOf(child)]);
  expect([status, told.join('')]).toEqual([1, expect.stringContaining('is full')]);
  expect(filesIn(out).length).toBeLessThanOrEqual(3);
  expect(whole).toMatchObject(hashes(out));
  await restoreFiles([book], out);
  expect(hashes(out)).toEqual(whole);
});

test('two runs in one folder leave it as one would', async () => {
  const out = folder();
  expect(
    await Promise.all([start(book, '-o', out), start(book, '-o', out, '--strength', '0.5')].map(statusOf)),
  ).toEqual([0, 0]);
  const other = folder();
  await restoreFiles([book], other, { strength: reportIn(out).pages[0].strength });
  expect(hashes(out)).toEqual(hashes(other));
});

test('shards that run at once equal one run, byte for byte', async () => {
  const out = folder();
  expect(await Promise.all([1, 2, 3].map((i) => statusOf(start(book, '-o', out, '--shard', `${i}/3`))))).toEqual([
    0, 0, 0,
  ]);
  expect(hashes(out)).toEqual(whole);
  expect(await redoneBy(out, () => restoreFiles([book], out))).toEqual([]);
  expect(await restoreFiles([book], folder(), { shard: '2/4' })).toHaveLength(3);
  await expect(restoreFiles([book], out, { shard: '0/3' })).rejects.toThrow('I from 1');
});

test('a change redoes just what it affects', async () => {
  const [input, out] = [folder({ 'leaf.png': pagePng, 'leaf.xml': page.xml, 'p.png': scans['p1.png'] }), folder()];
  const network = vi.spyOn(Restorer.prototype, 'propose');
  const after = async (change, options = {}) => {
    network.mockClear();
    change?.();
    return [await redoneBy(out, () => restoreFiles([input], out, options)), network.mock.calls.length];
  };
  expect(await after()).toEqual([['leaf.png', 'leaf.xml', 'p.png'], 2]);
  expect(await after()).toEqual([[], 0]);
  expect(await after(() => writeFileSync(join(input, 'p.png'), scans['p2.png']))).toEqual([['p.png'], 1]);
  expect(await after(() => writeFileSync(join(input, 'leaf.xml'), page.xml.replace('النقط', 'الشكل')))).toEqual([
    ['leaf.xml'],
    0,
  ]);
  expect(await after(() => rmSync(join(out, 'p.png')))).toEqual([['p.png'], 0]);
  expect(await after(undefined, { changes: true })).toEqual([['leaf.changes.png', 'p.changes.png'], 0]);
  expect(await after(undefined, { fill: false })).toEqual([['leaf.png', 'leaf.xml', 'p.png'], 0]);
  expect(listing(out)).not.toContain('p.changes.png');
  expect(await after(undefined, { look: 'reading' })).toEqual([['leaf.png', 'leaf.xml', 'p.png'], 2]);
  await after();
  const fresh = folder();
  await restoreFiles([input], fresh);
  expect(hashes(out)).toEqual(hashes(fresh));
});

test("the user's own files are never replaced, and results are passed over as inputs", async () => {
  const out = folder({ 'p1.png': 'mine', 'report.json': 'mine too' });
  const { status, stderr } = tarmim('restore', book, '-o', out, '--pages', '4-5');
  expect([status, stderr.match(/not replaced/g).length]).toEqual([1, 2]);
  expect(['p1.png', 'report.json'].map((name) => readFileSync(join(out, name), 'utf8'))).toEqual(['mine', 'mine too']);
  const again = folder();
  expect(tarmim('restore', join(out, 'p2.png'), '-o', again)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('--again'),
  });
  expect(listing(again)).toEqual(['report.json']);
});
