import { readFileSync } from 'node:fs';
import { mapInOrder, range } from '../../src/base/concurrency.ts';
import { quantile } from '../../src/base/numbers.ts';
import { openBrowser, startServer } from '../../test/support/browser.ts';
import { row, secondsFor } from '../support.ts';

/** A reader looks at a page for at least this long. */
const GLANCE_MS = 700;

/** Times the review page in Chromium, on the same cores as its server, until both layers are drawn and the lines listed. */
export async function benchReview(out: string, pages: string[]): Promise<void> {
  const [server, browser] = [await startServer(out), await openBrowser()];
  try {
    const tab = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    const shown = (): Promise<unknown> =>
      tab.waitForFunction(
        () =>
          document.querySelector<HTMLElement>('.stage')?.dataset.drawn === location.hash.slice(1) &&
          document.querySelector('.line'),
      );
    const timed = async (count: number, action: (i: number) => Promise<unknown>): Promise<string> => {
      const times = await mapInOrder(range(0, count), 1, async (i) => {
        await tab.waitForTimeout(GLANCE_MS);
        return 1000 * (await secondsFor(() => action(i).then(shown)));
      });
      return `${quantile(times, 0.5).toFixed(0)} ms${count > 1 ? `, ${Math.max(...times).toFixed(0)} at worst` : ''}`;
    };
    row('review page: open that run', await timed(1, () => tab.goto(server.url)));
    row('turn a page', await timed(12, () => tab.keyboard.press('PageDown')));
    row('jump to a far page', await timed(6, (i) => tab.click(`.pager li:nth-child(${50 + 20 * i}) button`)));

    const files = Array.from({ length: 20 }, (_, i) => ({
      name: `new${i}.jpg`,
      mimeType: 'image/jpeg',
      buffer: readFileSync(pages[i % pages.length]),
    }));
    await tab.click('.opens-add');
    await tab.setInputFiles('input[type=file]', files);
    await tab.getByText(/Restoring ([2-9]|1\d) of/).waitFor();
    await tab.click('.pager li:nth-last-child(40) button');
    row('turn a page while others are being restored', await timed(6, () => tab.keyboard.press('PageDown')));
    if (!(await tab.isVisible('.job'))) throw new Error('the job ended before the pages had been turned');
  } finally {
    await Promise.all([browser.close(), server.stop()]);
  }
}
