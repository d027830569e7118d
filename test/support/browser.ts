import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';

export const CHROMIUM = [process.env.CHROMIUM, '/usr/bin/chromium'].find((path) => path && existsSync(path));

export const openBrowser = () => chromium.launch({ executablePath: CHROMIUM });

/** Starts `tarmim serve` on a free port. */
export async function startServer(out, port = 0) {
  const child = spawn(process.execPath, ['dist/cli/main.js', 'serve', out, '--port', `${port}`], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [url] = `${await once(child.stdout, 'data')}`.match(/http:\S+/);
  return { url, stop: () => child.signalCode === null && child.kill('SIGKILL') && once(child, 'exit') };
}

/** Waits until both layers of the page in view are drawn and its lines are listed. */
export async function settled(tab) {
  await tab.waitForFunction(
    () => document.querySelector('.stage')?.dataset.drawn === location.hash.slice(1) && !document.querySelector('.job'),
  );
  await tab.waitForSelector('.line');
}
