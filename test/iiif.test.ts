import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { parseManifest } from '../src/formats/iiif-manifest.ts';
import { readRgb } from '../src/formats/picture.ts';
import { restoreFiles } from '../src/index.ts';
import { folder, largestDifference, listing, SHARED } from './support/helpers.ts';
import { scrap, scrapPng } from './support/pages.ts';

let asked = [];
/** Answers a request in the server's place, if it returns true. */
let interfere = () => false;
beforeEach(() => {
  asked = [];
  interfere = () => false;
});

const infos = {
  plain: { '@context': 'http://iiif.io/api/image/2/context.json' },
  capped: { '@context': 'http://iiif.io/api/image/3/context.json', maxWidth: 256, tiles: [{ width: 256 }] },
  quiet: { '@context': 'http://iiif.io/api/image/2/context.json' },
};

const manifests = {
  2: (service) => ({
    '@type': 'sc:Manifest',
    label: '../MS 7',
    sequences: [{ canvases: [{ images: [{ resource: { service: { '@id': service } } }] }] }],
  }),
  3: (service) => ({
    type: 'Manifest',
    label: { en: ['../MS 7'] },
    items: [{ items: [{ items: [{ body: { service: [{ id: service }] } }] }] }],
  }),
};

const server = createServer(async (request, response) => {
  asked.push({ url: request.url, at: Date.now() });
  if (interfere(request.url, response)) return;
  const [, name, region, size] = request.url.split('/');
  if (name === 'manifest') return response.end(JSON.stringify(manifests[region](`${origin}/${size}`)));
  if (region === 'info.json') return response.end(JSON.stringify({ ...infos[name], width: 400, height: 340 }));
  const [left, top, width, height] = region === 'full' ? [0, 0, 400, 340] : region.split(',').map(Number);
  const image = sharp(scrapPng).extract({ left, top, width, height });
  // Lossless, so that the stitching can be checked exactly.
  response.end(
    await (name === 'plain' ? image : image.resize(256, 256, { fit: 'inside', withoutEnlargement: true }))
      .png()
      .toBuffer(),
  );
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;
afterAll(() => server.close());

async function expectWhole(input, out = folder()) {
  expect(await restoreFiles([input], out, { strength: 0 })).toEqual([
    { input: `${input}, page 1`, outputs: [join(out, 'MS-7_0001.png')] },
  ]);
  expect(largestDifference((await readRgb(join(out, 'MS-7_0001.png'))).data, scrap.data)).toBe(0);
}

test.each([
  [2, 'plain', 3],
  [3, 'capped', 6],
  [2, 'quiet', 7],
])('a version %i manifest on a %s server gives the image at full size', async (version, name, requests) => {
  await expectWhole(`${origin}/manifest/${version}/${name}`);
  expect(asked.length).toBeLessThanOrEqual(requests + 2);
});

test('a manifest may be a file', () =>
  expectWhole(join(folder({ 'm.json': `\ufeff${JSON.stringify(manifests[3](`${origin}/plain`))}` }), 'm.json')));

test('a server that is busy is asked again when it says, and one that fails once is too', async () => {
  const answers = [[429, { 'retry-after': '1' }], [503]];
  interfere = (url, response) =>
    url.endsWith('.jpg') && answers.length > 0 && response.writeHead(...answers.shift()).end();
  await expectWhole(`${origin}/manifest/2/plain`);
  const [first, second] = asked.filter(({ url }) => url.endsWith('.jpg'));
  expect(second.at - first.at).toBeGreaterThanOrEqual(990);
});

test('what arrived is not fetched again', async () => {
  const [input, out] = [`${origin}/manifest/3/capped`, folder()];
  interfere = (url, response) => url.includes('256,256,144') && response.end('<html>sign in</html>');
  expect((await restoreFiles([input], out))[0].error).toContain('256,256,144');
  expect(listing(out)).toEqual(['report.json']);
  [asked, interfere] = [[], () => false];
  await expectWhole(input, out);
  await expectWhole(input, out);
  expect(asked.filter(({ url }) => url.endsWith('.jpg'))).toHaveLength(1);
});

test('a manifest cannot name a local file, and a web page is told from a manifest', async () => {
  const home = folder({ 'secret.png': scrapPng });
  const manifest = { items: [{ items: [{ items: [{ body: { id: `file://${home}/secret.png` } }] }] }] };
  const [{ error }] = await restoreFiles([join(folder({ 'm.json': JSON.stringify(manifest) }), 'm.json')], folder());
  expect(error).toContain('expected an http or https address');
  interfere = (_, response) => response.end('<!doctype html>');
  await expect(restoreFiles([`${origin}/viewer`], folder())).rejects.toThrow('got a web page');
});

test.skipIf(!SHARED)('the sample manifests are read', () => {
  const read = (name) => parseManifest(readFileSync(join(SHARED, 'formats/iiif', name), 'utf8'));
  for (const name of [
    'v2/bodleian-manifest',
    'v2/escriptorium-iiif',
    'v2/qatar-right-to-left',
    'v3/0005-image-service_manifest',
    'v3/0009-book-1_manifest',
    'v3/0010-book-2-viewing-direction_manifest-rtl',
  ])
    expect(read(`${name}.json`).images.every(({ service }) => service.startsWith('http'))).toBe(true);
  expect(read('v3/0001-mvm-image_manifest.json').images).toEqual([{ url: expect.stringMatching(/png$/) }]);
  expect(read('v3/0033-choice_manifest.json').images[0].service).toMatch(/natural$/);
  expect(() => read('v3/0030-multi-volume_collection.json')).toThrow('a collection of 2');
});
