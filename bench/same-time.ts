// Trains the 31.04 M generator and the compact one for the same wall time, on the same data, and scores both on `test`.
// Usage: node bench/same-time.ts [SECONDS]
import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mean } from '../src/base/numbers.ts';
import { openDataset } from '../src/corpus/dataset.ts';
import { evaluate, formatEvaluation, train } from '../src/index.ts';
import { loadRecipe } from '../src/train/recipe.ts';
import { corpusPath, scratch } from './support.ts';

const seconds = Number(process.argv[2] ?? 180);
const root = scratch();

// The last step is what is scored, so validation only needs to be quick.
const scans = (await openDataset([corpusPath('manuscripts')], 0)).filter((scan) => scan.split === 'train');
const data = [...new Set(scans.map((scan) => corpusPath('manuscripts', scan.manuscript))), join(root, 'val')];
await cp('examples/clean/line1.png', join(root, 'val', 'example', 'line.png'));
await writeFile(join(root, 'val', 'books.csv'), 'book_id,split\nexample,val\n');

const base = { ...(await loadRecipe('compact-start')), rendered: 0, validateEvery: 1e9 };
const { architecture } = await loadRecipe('unimodal');
const recipes = { compact: base, unet: { ...base, architecture, optimizer: { ...base.optimizer, muon: false } } };

const models: string[] = [];
for (const [name, contents] of Object.entries(recipes)) {
  const recipe = join(root, `${name}.json`);
  await writeFile(recipe, JSON.stringify(contents));
  const times: number[] = [];
  const trial = name === 'compact' ? 96 : 8;
  await train(data, join(root, `${name}-trial`), {
    recipe,
    steps: trial + 2,
    onProgress: () => times.push(performance.now()),
  });
  const steps = Math.round((1000 * seconds) / mean(times.slice(1, -1).map((time, i) => time - times[i])));
  const { history } = await train(data, join(root, name), { recipe, steps });
  console.log(`${name}: ${steps} steps in ${history.seconds.toFixed(0)} s`);
  models.push(join(root, name));
}
console.log(
  formatEvaluation(await evaluate([corpusPath('manuscripts')], { models, variants: 2 })).replaceAll(`${root}/`, ''),
);
