// Sets the CUDA path beside the CPU's, on the examples. It needs a GPU, and a build.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { built, scratch } from './support.ts';

const { Restorer, train } = await built<typeof import('../src/index.ts')>('index.js');
const { loadReader } = await built<typeof import('../src/readers/open-reader.ts')>('readers/open-reader.js');
const { decodePicture, readRgb } = await built<typeof import('../src/formats/picture.ts')>('formats/picture.js');
const { Group } = await built<typeof import('../src/engine/torch/group.ts')>('engine/torch/group.js');
const { Tensor } = await built<typeof import('../src/engine/torch/tensor.ts')>('engine/torch/tensor.js');

const DEVICES = ['cpu', 'cuda'];
const LINES = [1, 2, 3].map((n) => `examples/damaged/line${n}.png`);
const STEPS = 20;

for (const look of ['faithful', 'reading'] as const) {
  const restorers = await Promise.all(DEVICES.map((device) => Restorer.load({ look, device })));
  for (const path of [LINES[0], 'examples/pages/leaf1.jpg']) {
    const pixels = [];
    for (const restorer of restorers)
      pixels.push((await decodePicture((await restorer.restore(await readFile(path))).image)).pixels.data);
    const [a, b] = pixels;
    const differences = Array.from(a, (value, i) => Math.abs(value - b[i])).filter(Boolean);
    const largest = differences.reduce((most, value) => Math.max(most, value), 0);
    const share = ((100 * differences.length) / a.length).toFixed(3);
    console.log(`${look}, ${path}, ${restorers[1].engine}: ${share}% of samples differ, by ${largest} at most`);
  }
}

const images = await Promise.all(LINES.map((path) => readRgb(path)));
const texts = [];
for (const device of DEVICES) texts.push((await (await loadReader('reader', { device })).read(images)).join('\n'));
console.log(`read: ${texts[0] === texts[1] ? 'the same' : 'other'} text`);

const folder = scratch();
for (const recipe of ['compact', 'reader']) {
  for (const device of DEVICES) {
    const options = { recipe, device, steps: STEPS, threads: 2, workers: 1, init: recipe };
    const { history } = await train(['examples/clean'], join(folder, recipe + device), options);
    const mean = history.losses.reduce((total, loss) => total + loss) / STEPS;
    console.log(`train ${recipe} on ${device}: mean loss ${mean.toFixed(5)},`, history.validations[0].figures);
  }
}

const alone = { rank: 0, size: 1, localRank: 0, localSize: 1, hostsStore: true };
const group = new Group({ ...alone, host: '127.0.0.1', port: 29_511, prefix: 'bench' }, 'cuda:0');
const [reduced] = group.mean([Tensor.from({ data: Float32Array.of(7), shape: [1] }, 'cuda:0')]);
console.log(`NCCL's mean of 7 over a group of one: ${reduced.item()}`);
group.leave();
