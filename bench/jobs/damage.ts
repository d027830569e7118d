import { join } from 'node:path';
import { blankRaster, paste } from '../../src/image/raster.ts';
import { corpusLines, folderOf, root } from '../inputs.ts';
import { command, PEERS_PYTHON, row, run, secondsInProgram } from '../support.ts';

const ROUNDS = 9;

export async function benchDamage(): Promise<void> {
  const { strips, sample, all, count } = await corpusLines();
  const full = strips.slice(0, 60).map((_, i) => {
    const strip = blankRaster(1152, 64, 3);
    for (let left = 0, next = i; left < 1152; left += strips[next++].width) paste(strip, strips[next], left, 0);
    return strip;
  });
  const folder = await folderOf('full strips', full);
  const peer = Number(run(PEERS_PYTHON, ['bench/peers/augraphy_damage.py', folder]));
  const setUp = `import { Random } from './dist/base/random.js';
import { applyDamage } from './dist/damage/damage.js';
import { readRgb } from './dist/formats/picture.js';
const load = (folder) => Array.fromAsync({ length: ${full.length} }, (_, i) => readRgb(folder + '/' + i + '.png'));
const [strips, versos] = [await load(path), await load(${JSON.stringify(sample)})];
const round = () => strips.map((strip, i) => applyDamage(strip, { verso: () => versos[i] }, new Random(i)));
round()`;
  const own = secondsInProgram(`for (let i = 0; i < ${ROUNDS}; i++) round()`, folder, setUp) / ROUNDS / full.length;
  row('damage a 64 × 1152 strip', `${(1000 * own).toFixed(2)} ms`, `Augraphy: ${(1000 * peer).toFixed(1)}`, peer / own);
  row(
    `damage ${count} lines, command`,
    `${(count / (await command('damage', all, '-o', join(root, 'damaged')))).toFixed(0)} lines/s`,
  );
}
