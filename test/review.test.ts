import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import sharp from 'sharp';
import { afterAll, describe, expect, test } from 'vitest';
import { readRgb } from '../src/formats/picture.ts';
import { restoreFiles } from '../src/index.ts';
import { CHROMIUM, openBrowser, settled, startServer } from './support/browser.ts';
import { folder, listing, reportIn, tarmim } from './support/helpers.ts';
import { otherScrap, page, pagePng, pixelsOf, sameShare, scrapPng } from './support/pages.ts';

if (!CHROMIUM) console.warn('Chromium is not installed: the tests of the review page in a browser are skipped.');
const browser = CHROMIUM && (await openBrowser());
const servers = [];
afterAll(() => Promise.all([browser?.close(), ...servers.map((server) => server.stop())]));

async function serve(out, port?) {
  servers.push(await startServer(out, port));
  return servers.at(-1);
}

/** A tab that may reach only the server, and that lists its faults. */
async function open(url, options = {}) {
  const tab = await (
    await browser.newContext({ viewport: { width: 1280, height: 800 }, reducedMotion: 'reduce', ...options })
  ).newPage();
  tab.setDefaultTimeout(90_000);
  const faults = [];
  tab.on('pageerror', (error) => faults.push(error.message));
  tab.on(
    'request',
    (asked) => /^(blob:|data:)/.test(asked.url()) || asked.url().startsWith(url) || faults.push(asked.url()),
  );
  await tab.goto(url);
  return { tab, faults };
}

const file = (name, buffer) => ({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(buffer) });
const button = (tab, name) => tab.getByRole('button', { name, exact: true });
const savedBy = (tab, action) =>
  Promise.all([tab.waitForResponse((response) => response.request().method() === 'PUT'), action()]);
const canvasOf = async (tab) => {
  await tab.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  return tab.evaluate(() => document.querySelector('.pane:not(.twin) canvas').toDataURL());
};

async function exported(tab, title, label) {
  await button(tab, 'Export').click();
  const [download] = await Promise.all([
    tab.waitForEvent('download'),
    button(tab.getByRole('region', { name: title }), label).click(),
  ]);
  return readFileSync(await download.path());
}

describe.skipIf(!CHROMIUM)('in a browser', () => {
  test('upload, compare, reject a line, restart and export', async () => {
    const out = join(folder(), 'new');
    const first = await serve(out);
    const { tab, faults } = await open(first.url);
    await tab.setInputFiles('input[type=file]', [file('leaf.png', pagePng), file('leaf.xml', page.xml)]);
    await settled(tab);
    const stored = readFileSync(join(out, 'leaf.png'));

    const wiped = await canvasOf(tab);
    await tab.keyboard.press('b');
    const scan = await canvasOf(tab);
    await tab.keyboard.press('b');
    const restored = await canvasOf(tab);
    expect(new Set([wiped, scan, restored]).size).toBe(3);
    await savedBy(tab, () => tab.getByLabel('Strength').fill('0'));
    expect(await canvasOf(tab)).toBe(scan);
    await savedBy(tab, () => tab.getByLabel('Strength').fill('1'));
    await button(tab, 'Side by side').click();
    await tab.waitForSelector('.line mark');

    const changes = new Map(
      reportIn(out).pages[0].lines.map((line) => [line.id, line.inkAdded + line.inkRemoved + line.conjecture]),
    );
    const listed = await tab.$$eval('.line', (items) => items.map((item) => item.dataset.line));
    expect(listed.map((id) => changes.get(id))).toEqual([...changes.values()].sort((a, b) => b - a));
    await tab.keyboard.press('ArrowDown');
    for (const key of ['r', 'a', 'r', 'u']) await savedBy(tab, () => tab.keyboard.press(key));
    await tab.keyboard.press('z');
    await tab.keyboard.press('Shift+ArrowDown');
    await savedBy(tab, () => tab.keyboard.press('Enter'));

    await first.stop();
    await serve(out, new URL(first.url).port);
    await tab.reload();
    await settled(tab);
    expect(await tab.$$eval('.line.rejected, .line.accepted', (items) => items.map((item) => item.className))).toEqual([
      'line rejected',
      'line accepted',
    ]);
    expect(await tab.locator('.zones li').count()).toBe(1);
    expect(readFileSync(join(out, 'leaf.png')).equals(stored)).toBe(true);

    const entries = unzipSync(await exported(tab, 'ZIP for eScriptorium', 'Download'));
    const result = await pixelsOf(entries['leaf.restored.png']);
    const boxOf = (id) => page.lines[Number(id.slice(5)) - 1];
    expect(sameShare(await pixelsOf(stored), page.damaged, boxOf(listed[0]))).toBeLessThan(0.95);
    expect(sameShare(result, page.damaged, boxOf(listed[0]))).toBe(1);
    expect(sameShare(result, page.damaged)).toBeLessThan(0.995);
    expect(reportIn(out).pages[0]).toMatchObject({ untouchedZones: [{ length: 4 }] });
    const { xmp } = await sharp(await exported(tab, 'Figure with a caption', 'This page')).metadata();
    expect(`${xmp}`).toMatch(/strokes in magenta .* are conjecture|No stroke is conjecture/);

    // The command line, on a copy of the scan from anywhere, holds to the same decisions.
    expect(
      tarmim('restore', folder({ 'leaf.png': pagePng, 'leaf.xml': page.xml }), '-o', out, '--changes').status,
    ).toBe(0);
    expect(sameShare(await readRgb(join(out, 'leaf.png')), result)).toBe(1);
    expect(faults).toEqual([]);
  });

  test('the look and no-fill are saved for the book, and hold on the command line', async () => {
    const [input, out] = [folder({ 'a.png': scrapPng }), folder()];
    await restoreFiles([input], out);
    const { tab } = await open((await serve(out)).url);
    await settled(tab);
    const seen = new Set([await canvasOf(tab)]);
    for (const key of ['l', 'o', 'f']) {
      await tab.keyboard.press(key);
      await expect.poll(async () => seen.has(await canvasOf(tab)), { timeout: 60_000 }).toBe(false);
      await settled(tab);
      seen.add(await canvasOf(tab));
    }
    await restoreFiles([input], out);
    expect(reportIn(out).pages[0]).toMatchObject({ look: 'reading', fill: false });
    await restoreFiles([input], out, { look: 'faithful' });
    expect(reportIn(out).pages[0]).toMatchObject({ look: 'faithful', fill: false });
  });

  test('in Arabic on a narrow window the pages run right to left, and names and texts stay text', async () => {
    const markup = '<img src=x onerror=alert(1)>';
    const xml = page.xml.replace(/CONTENT="/g, 'CONTENT="&lt;img src=x onerror=alert(1)&gt;').replace('leaf.png', '');
    const out = folder();
    await restoreFiles([folder({ [`${markup}.png`]: pagePng, [`${markup}.xml`]: xml, 'b.png': scrapPng })], out);
    const { tab, faults } = await open((await serve(out)).url, { locale: 'ar', viewport: { width: 360, height: 740 } });
    await settled(tab);
    expect(
      await tab.evaluate(() => [document.dir, document.documentElement.scrollWidth, document.images.length]),
    ).toEqual(['rtl', 360, 1]);
    expect(await tab.textContent('.pager .title')).toBe(markup);
    expect(await tab.textContent('.line dd')).toContain(markup);
    const [previous, next] = await Promise.all(
      ['الصفحة السابقة', 'الصفحة التالية'].map((name) => button(tab, name).boundingBox()),
    );
    expect(next.x).toBeLessThan(previous.x);
    await tab.keyboard.press('ArrowLeft');
    await tab.getByText('الصفحة ٢ من ٢').waitFor();
    expect(faults).toEqual([]);
  });

  test('the examples take one click, and a job can be cancelled', async () => {
    const out = folder();
    const { tab } = await open((await serve(out)).url);
    await button(tab, 'Try the examples').click();
    await tab.getByText('Page 1 of 6').waitFor();
    await settled(tab);
    await button(tab, 'Add pages').click();
    const many = await Promise.all(
      Array.from({ length: 60 }, async (_, n) => file(`leaf${n}.png`, await otherScrap(n))),
    );
    await tab.setInputFiles('input[type=file]', many);
    await tab.getByText(/Restoring ([4-9]|1\d) of 60/).waitFor();
    await button(tab, 'Cancel').click();
    await tab.getByText('Cancelled.').waitFor();
    expect(listing(out).length).toBeLessThan(60);
    expect(listing(out)).toEqual(expect.arrayContaining(['leaf1.png', 'leaf1_2.png']));
  });
});

describe('the server', async () => {
  const [input, out] = [
    folder({ 'a.png': scrapPng, 'secret.png': pagePng }),
    folder({ 'notes.txt': 'mine', 'restored.zip': 'mine' }),
  ];
  await restoreFiles([join(input, 'a.png')], out);
  const { url } = await serve(out);
  const statusOf = (path, { body, ...options } = {}) =>
    new Promise((resolve, reject) =>
      request(url, { path, agent: false, ...options }, (response) => resolve(response.resume().statusCode))
        .on('error', reject)
        .end(body),
    );
  const batch = `/api/uploads/${'0'.repeat(36)}`;

  test('listens on loopback alone', () => {
    const port = Number(new URL(url).port).toString(16).toUpperCase().padStart(4, '0');
    const listening = ['tcp', 'tcp6'].flatMap(
      (table) => readFileSync(`/proc/net/${table}`, 'utf8').match(new RegExp(`\\w+:${port}(?= 0+:0000 0A)`, 'g')) ?? [],
    );
    expect(listening).toEqual([`0100007F:${port}`]);
  });

  test.each([
    ['its own host', '/api/book', {}, 200],
    ['a foreign host', '/api/book', { headers: { host: 'example.org' } }, 403],
    [
      'a foreign origin',
      '/api/settings',
      { method: 'PUT', body: '{}', headers: { origin: 'http://example.org' } },
      403,
    ],
    ['another port as origin', '/api/job', { method: 'DELETE', headers: { origin: 'http://127.0.0.1:1' } }, 403],
    ["another site's image tag", '/api/book', { headers: { 'sec-fetch-site': 'cross-site' } }, 403],
    ['a file of the folder', '/notes.txt', {}, 404],
    ['a path upwards', '/api/pages/..%2F..%2Fsecret/tiles/before/0/0/0', {}, 404],
    ["the user's own archive", '/api/exports/zip', {}, 404],
    [
      'a path for an address',
      '/api/job',
      { method: 'POST', body: JSON.stringify({ kind: 'iiif', url: join(input, 'secret.png') }) },
      400,
    ],
    ['an upload that climbs', `${batch}?name=../../x.png`, { method: 'PUT', body: 'x' }, 400],
    ['an upload of a program', `${batch}?name=x.sh`, { method: 'PUT', body: 'x' }, 415],
    [
      'an upload past the limit',
      `${batch}?name=x.png`,
      { method: 'PUT', headers: { 'content-length': '5000000000' } },
      413,
    ],
    ['a strength past 1', '/api/settings', { method: 'PUT', body: '{"strength":2}' }, 400],
  ])('answers %s as it should', async (_, path, options, status) => {
    expect(await statusOf(path, options)).toBe(status);
  });

  test('shows no source but the one that was restored', async () => {
    const { pages } = await (await fetch(`${url}api/book`)).json();
    writeFileSync(join(input, 'a.png'), pagePng);
    const { error } = await (await fetch(`${url}api/pages/${pages[0].id}/tiles/before/0/0/0`)).json();
    expect(error).toContain('has changed since it was restored');
  });
});
