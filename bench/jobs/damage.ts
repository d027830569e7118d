import { join } from 'node:path';
import { Random } from '../../src/base/random.ts';
import { blankRaster, paste } from '../../src/image/raster.ts';
import { corpusLines, folderOf, root } from '../inputs.ts';
import { built, command, medianSeconds, PEERS_PYTHON, row, run } from '../support.ts';

export async function benchDamage(): Promise<void> {
  const { applyDamage } = await built<typeof import('../../src/damage/damage.ts')>('damage/damage.js');
  const { strips, all, count } = await corpusLines();
  const full = strips.slice(0, 60).map((_, i) => {
    const strip = blankRaster(1152, 64, 3);
    for (let left = 0, next = i; left < 1152; left += strips[next++].width) paste(strip, strips[next], left, 0);
    return strip;
  });
  const peer = Number(run(PEERS_PYTHON, ['bench/peers/augraphy_damage.py', await folderOf('full strips', full)]));
  const own =
    (await medianSeconds(9, () =>
      full.map((strip, i) => applyDamage(strip, { verso: () => strips[i] }, new Random(i))),
    )) / full.length;
  row('damage a 64 × 1152 strip', `${(1000 * own).toFixed(2)} ms`, `Augraphy: ${(1000 * peer).toFixed(1)}`, peer / own);
  row(
    `damage ${count} lines, command`,
    `${(count / (await command('damage', all, '-o', join(root, 'damaged')))).toFixed(0)} lines/s`,
  );
}
