import { expect, test } from 'vitest';
import { Random } from '../src/base/random.ts';
import { readRgb } from '../src/formats/picture.ts';
import { blankRaster, paste, toGrey } from '../src/image/raster.ts';
import { toStrip } from '../src/image/resize.ts';
import { smudged } from '../src/train/sampling/smudge.ts';
import { example } from './support/helpers.ts';

test('a smudge only darkens, stays paler than ink, and keeps off the padding', async () => {
  const writing = toGrey(await toStrip(await readRgb(example('clean', 1))));
  const [image, inside] = [blankRaster(800, 64, 3, 200), blankRaster(800, 64, 1, 255)];
  paste(inside, blankRaster(800, 24, 1), 0, 0);
  for (let seed = 0; seed < 5; seed++) {
    const { data } = smudged(image, { image, lineHeight: 64, inside }, writing, new Random(seed));
    const levels = [...new Set(data)];
    expect(Math.max(...levels)).toBe(200);
    expect(Math.min(...levels)).toBeLessThan(185);
    expect(Math.min(...levels)).toBeGreaterThanOrEqual(80);
    expect([...new Set(data.subarray(0, 3 * 800 * 24))]).toEqual([200]);
  }
  expect([...new Set(image.data)]).toEqual([200]);
});
