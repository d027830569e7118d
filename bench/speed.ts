// Speed and memory, beside the published system in the same run. Run it on an idle machine, after `npm test`.
import { link, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mean, quantile } from '../src/base/numbers.js';
import { Random } from '../src/base/random.js';
import { openDataset } from '../src/corpus/dataset.js';
import { cutLine, loadScans } from '../src/corpus/lines.js';
import { encodePng, readRgb } from '../src/formats/picture.js';
import { toPublishedHeight } from '../src/image/pillow-resize.js';
import { blankRaster, paste, type Raster } from '../src/image/raster.js';
import { CLI, corpusPath, run, scratch, secondsFor } from './support.js';

// What is timed is the build, as users get it.
const { Restorer, restoreFiles, train }: typeof import('../src/index.js') = await import(join(CLI, '../../index.js'));
const { applyDamage }: typeof import('../src/damage/damage.js') = await import(join(CLI, '../../damage/damage.js'));

const SAMPLE_EVERY = 12;
const MANY = 10_000;
const root = scratch();

async function folderOf(name: string, images: Raster[] = []): Promise<string> {
  await mkdir(join(root, name));
  for (const [i, image] of images.entries()) await writeFile(join(root, name, `${i}.png`), await encodePng(image));
  return join(root, name);
}

const lines: Raster[] = [];
for await (const loaded of loadScans(await openDataset([corpusPath('manuscripts')], 0))) {
  lines.push(...loaded.lines.map(({ polygon }) => cutLine(loaded.image, polygon)));
}
const strips = lines.filter((_, i) => i % SAMPLE_EVERY === 0).map(toPublishedHeight);
const damaged = lines.map(
  (line, i) => applyDamage(line, { verso: () => strips[i % strips.length] }, new Random(i)).image,
);
const [all, sample, theirs] = [
  await folderOf('all', damaged),
  await folderOf('sample', strips),
  await folderOf('theirs'),
];
const command = (...args: string[]): Promise<number> => secondsFor(() => run(process.execPath, [CLI, ...args]));

const weights = join(root, 'generator.pt');
const peer = strips.length / Number(run('.venv/bin/python', ['bench/published_system.py', sample, theirs, weights]));
const report = (name: string, rate: number): void =>
  console.log(`${name}: ${rate.toFixed(1)} lines/s, ${(rate / peer).toFixed(2)}×`);
report(
  `published system, ${strips.length} lines of mean width ${mean(strips.map(({ width }) => width)).toFixed(0)}`,
  peer,
);

report(
  `compact, command, ${lines.length} damaged lines`,
  lines.length / (await command('restore', all, '-o', join(root, 'a'))),
);
report('compact, restoreFiles', lines.length / (await secondsFor(() => restoreFiles([all], join(root, 'b')))));
const restorer = await Restorer.load();
const oneByOne = await secondsFor(async () => {
  for (let i = 0; i < lines.length; i += 4) await restorer.restore(await readFile(join(all, `${i}.png`)));
});
report('compact, one buffer at a time', Math.ceil(lines.length / 4) / oneByOne);

let loaded = 0;
const ours = join(root, 'ours');
function onNotice(): void {
  loaded = performance.now();
}
const withStart = await secondsFor(() => restoreFiles([sample], ours, { model: weights, onNotice }));
report('the same 31.04 M weights, without start-up', (1000 * strips.length) / (performance.now() - loaded));
report('the same 31.04 M weights, with loading and probing', strips.length / withStart);
let largest = 0;
for (const i of strips.keys()) {
  const [a, b] = await Promise.all([ours, theirs].map((folder) => readRgb(join(folder, `${i}.png`))));
  largest = a.data.reduce((most, value, at) => Math.max(most, Math.abs(value - b.data[at])), largest);
}
console.log(`  largest difference from PyTorch: ${largest} of 255`);

const starts: number[] = [];
for (let i = 0; i < 5; i++) starts.push(await command('restore', join(all, '0.png'), '-o', join(root, 'c')));
console.log(`one line from a cold start: ${quantile(starts, 0.5).toFixed(2)} s`);
console.log(`read, command: ${(lines.length / (await command('read', all))).toFixed(0)} lines/s`);

const full = strips.slice(0, 40).map((_, i) => {
  const strip = blankRaster(1152, 64, 3);
  for (let left = 0, next = i; left < 1152; left += strips[next++].width) paste(strip, strips[next], left, 0);
  return strip;
});
const damageAll = (): void =>
  full.forEach((strip, i) => void applyDamage(strip, { verso: () => strips[i] }, new Random(i)));
const rounds: number[] = [];
for (let i = 0; i < 9; i++) rounds.push(await secondsFor(damageAll));
console.log(`damage on a 64 × 1152 strip: ${((1000 * quantile(rounds, 0.5)) / full.length).toFixed(2)} ms`);

const many = await folderOf('many');
for (let i = 0; i < MANY; i++) await link(join(all, `${i % lines.length}.png`), join(many, `${i}.png`));
// Not getrusage's peak, which a child inherits from this process.
const printPeak = `data:text/javascript,import fs from 'node:fs';process.on('exit',()=>console.log(fs.readFileSync('/proc/self/status','utf8')))`;
const began = performance.now();
const peak = run(process.execPath, ['--import', printPeak, CLI, 'restore', many, '-o', join(root, 'd')]);
const seconds = (performance.now() - began) / 1000;
report(
  `compact, command, ${MANY} lines in ${(Number(peak.match(/VmHWM:\s*(\d+)/)?.[1]) / 1024).toFixed(0)} MB`,
  MANY / seconds,
);

const { history } = await train([corpusPath('manuscripts')], join(root, 'run'), {
  recipe: 'compact-pixels',
  steps: 200,
});
const waiting = (100 * history.waitingSeconds) / history.seconds;
console.log(`training: ${(5 * history.seconds).toFixed(0)} ms a step, ${waiting.toFixed(1)}% of it waiting for data`);
