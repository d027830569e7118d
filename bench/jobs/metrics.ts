import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Random } from '../../src/base/random.ts';
import { applyDamage } from '../../src/damage/damage.ts';
import { corpusLines, folderOf, root } from '../inputs.ts';
import { built, PYTHON, row, run, secondsFor } from '../support.ts';

const LINES = 10_000;

export async function benchMetrics(): Promise<void> {
  const { characterErrors, wordErrors } = await built<typeof import('../../src/text/edits.ts')>('text/edits.js');
  const { psnr } = await built<typeof import('../../src/image/psnr.ts')>('image/psnr.js');
  const { ssim } = await built<typeof import('../../src/evaluate/ssim.ts')>('evaluate/ssim.js');
  const { strips, texts, sample } = await corpusLines();
  const random = new Random('metrics');
  const damaged = strips.map((strip) => applyDamage(strip, { verso: () => strip }, random).image);
  const references = texts.map((text) => text.trim() || 'ا');
  const readings = references.map((text) =>
    text.replace(/./g, (letter) => (random.chance(0.15) ? random.pick([...text]) : letter)),
  );
  const [folder, cases] = [await folderOf('scored', damaged), join(root, 'cases.json')];
  await writeFile(
    cases,
    JSON.stringify(
      references.map((text, i) => [text, readings[i], join(sample, `${i}.png`), join(folder, `${i}.png`)]),
    ),
  );
  const peer = Number(run(PYTHON, ['bench/peers/metrics.py', cases, `${LINES}`]));
  const own = await secondsFor(() => {
    for (let n = 0; n < LINES; n++) {
      const i = n % strips.length;
      for (const measure of [characterErrors, wordErrors]) measure(references[i], readings[i]);
      for (const measure of [psnr, ssim]) measure(strips[i], damaged[i]);
    }
  });
  row(
    `CER, WER, PSNR and SSIM of ${LINES} lines`,
    `${own.toFixed(1)} s`,
    `jiwer and scikit-image: ${peer.toFixed(1)}`,
    peer / own,
  );
}
