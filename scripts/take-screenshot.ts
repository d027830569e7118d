// Takes the README's picture of the review page, on the example pages. Build first.
// Usage: node scripts/take-screenshot.ts
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { restoreFiles } from '../src/index.ts';
import { openBrowser, settled, startServer } from '../test/support/browser.ts';

const root = mkdtempSync(join(tmpdir(), 'tarmim-'));
await restoreFiles(['examples/pages', 'examples/damaged'], join(root, 'examples'));
const [server, browser] = [await startServer(join(root, 'examples')), await openBrowser()];
try {
  const tab = await browser.newPage({ viewport: { width: 1360, height: 800 }, reducedMotion: 'reduce' });
  await tab.goto(server.url);
  await settled(tab);
  await tab.getByText('Side by side').click();
  await tab.waitForSelector('mark');
  for (const key of ['o', 'ArrowDown']) await tab.keyboard.press(key);
  await tab.waitForTimeout(2000);
  await sharp(await tab.screenshot())
    .png({ palette: true, dither: 0.5 })
    .toFile('docs/review.png');
} finally {
  await Promise.all([browser.close(), server.stop()]);
  rmSync(root, { recursive: true });
}
