// What 0.1.0 wrote must go on opening. The files in test/released were written by that version.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Restorer, restoreFiles, train } from '../src/index.ts';
import { example, folder, largestDifference, smallCorpus } from './support/helpers.ts';
import { pixelsOf } from './support/pages.ts';

function copyOf(name) {
  const copy = folder();
  cpSync(join('test/released/0.1.0', name), copy, { recursive: true });
  return copy;
}

test('its weights give the pixels that they gave', async () => {
  const { image } = await (await Restorer.load({ model: copyOf('run') })).restore(readFileSync(example('damaged', 1)));
  const [now, then, scan] = await Promise.all(
    [image, join(copyOf('out'), 'line1.png'), example('damaged', 1)].map(pixelsOf),
  );
  expect(largestDifference(now.data, then.data)).toBeLessThanOrEqual(1);
  expect(largestDifference(scan.data, then.data)).toBeGreaterThan(5);
});

test('its unfinished run goes on', async () => {
  const { history } = await train([await smallCorpus()], copyOf('run'), { resume: true, threads: 1 });
  expect(history.validations.map(({ step }) => step)).toEqual([30, 32]);
});

test('the results in its output folder are still known as ours', async () => {
  const out = copyOf('out');
  expect(await restoreFiles([example('damaged', 1)], out)).toEqual([
    { input: example('damaged', 1), outputs: [join(out, 'line1.png')] },
  ]);
});
