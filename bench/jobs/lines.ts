import { link } from 'node:fs/promises';
import { join } from 'node:path';
import { readRgb } from '../../src/formats/picture.ts';
import { corpusLines, folderOf, root } from '../inputs.ts';
import { built, command, medianSeconds, PYTHON, row, run, secondsFor, secondsInProgram, watched } from '../support.ts';

const MANY = 10_000;

export async function benchLines(): Promise<void> {
  const { restoreFiles } = await built<typeof import('../../src/index.ts')>('index.js');
  const { count, all, strips, sample } = await corpusLines();
  const [weights, theirs, ours] = [join(root, 'generator.pt'), await folderOf('theirs'), join(root, 'ours')];
  const peer = strips.length / Number(run(PYTHON, ['bench/peers/published_system.py', sample, theirs, weights]));
  const report = (job: string, rate: number): void =>
    row(job, `${rate.toFixed(1)} lines/s`, `published system: ${peer.toFixed(2)}`, rate / peer);

  report(`restore ${count} lines, command`, count / (await command('restore', all, '-o', join(root, 'a'))));
  report('the same, reading look', count / (await command('restore', all, '-o', join(root, 'r'), '--look', 'reading')));
  const quick = ['--model', 'compact-int8'];
  report('the same, `compact-int8`', count / (await command('restore', all, '-o', join(root, 'q'), ...quick)));
  report('the same, `restoreFiles`', count / (await secondsFor(() => restoreFiles([all], join(root, 'b')))));
  const oneByOne = secondsInProgram(
    `const { readdir, readFile } = await import('node:fs/promises');
for (const name of await readdir(path)) await tarmim.restore(await readFile(path + '/' + name))`,
    all,
  );
  report('the same, `restore`, each buffer awaited in turn', count / oneByOne);
  report(
    `restore ${strips.length} lines, command`,
    strips.length / (await command('restore', sample, '-o', join(root, 's'))),
  );
  const many = await folderOf('many');
  for (let i = 0; i < MANY; i++) await link(join(all, `${i % count}.png`), join(many, `${i}.png`));
  const { seconds, memory } = await watched('restore', many, '-o', join(root, 'd'));
  report(`restore ${MANY} lines, command, in ${Math.max(...memory).toFixed(0)} MB`, MANY / seconds);
  const cold = await medianSeconds(5, (i) => command('restore', join(all, '0.png'), '-o', join(root, `cold${i}`)));
  row('one line from a cold start', `${cold.toFixed(2)} s`);

  let loaded = 0;
  const onNotice = (): void => {
    loaded = performance.now();
  };
  await restoreFiles([sample], ours, { model: weights, onNotice });
  const rate = (1000 * strips.length) / (performance.now() - loaded);
  let largest = 0;
  for (const i of strips.keys()) {
    const [a, b] = await Promise.all([ours, theirs].map((folder) => readRgb(join(folder, `${i}.png`))));
    largest = a.data.reduce((most, value, at) => Math.max(most, Math.abs(value - b.data[at])), largest);
  }
  report(`the same 31.04 M weights, within ${largest} of 255`, rate);
}
