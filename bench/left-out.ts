// Trains the compact network from scratch without some kinds of damage, and scores it on `test` lines that have only those.
// Usage: node bench/left-out.ts STEPS KIND...
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Random } from '../src/base/random.ts';
import { openDataset } from '../src/corpus/dataset.ts';
import { loadStrips } from '../src/corpus/lines.ts';
import { applyDamage } from '../src/damage/damage.ts';
import { DAMAGE_KINDS, type DamageKind, PROFILES } from '../src/damage/profiles.ts';
import { difference, type Share } from '../src/evaluate/difference.ts';
import { psnr } from '../src/image/psnr.ts';
import { restoreImage } from '../src/restore/restore-image.ts';
import { loadPredictor } from '../src/restore/restorer.ts';
import { loadRecipe } from '../src/train/recipe.ts';
import { train } from '../src/train/train.ts';
import { corpusPath, scratch } from './support.ts';

const [steps, ...leftOut] = process.argv.slice(2) as [string, ...DamageKind[]];
const [root, data] = [scratch(), [corpusPath('manuscripts')]];
const damage = { profile: 'calibrated', kinds: DAMAGE_KINDS.filter((kind) => !leftOut.includes(kind)) };
const recipe = {
  ...(await loadRecipe('compact-start')),
  damage,
  steps: Number(steps),
  validateEvery: Number(steps),
  rendered: 0,
};
await writeFile(join(root, 'recipe.json'), JSON.stringify(recipe));
const { model } = await train(data, join(root, 'run'), { recipe: join(root, 'recipe.json'), threads: 1 });

const { predictor } = await loadPredictor({ model, threads: 1 });
const lines = await loadStrips(
  (await openDataset(data, 0)).filter(({ split, damaged }) => split === 'test' && !damaged),
);
for (const kind of leftOut) {
  const [before, after]: Share[][] = [[], []];
  for (const [i, { image }] of lines.entries()) {
    const settings = {
      profile: PROFILES.calibrated,
      kinds: [kind],
      severity: 0.5,
      verso: () => lines[(i + 1) % lines.length].image,
    };
    const damaged = applyDamage(image, settings, new Random(kind, i)).image;
    before.push({ total: psnr(image, damaged), weight: 1 });
    after.push({ total: psnr(image, (await restoreImage(predictor, damaged)).restored), weight: 1 });
  }
  const { value, low, high } = difference(before, after, 'higher', 0);
  console.log(`${kind}: ${value.toFixed(2)} dB [${low.toFixed(2)}, ${high.toFixed(2)}]`);
}
