import { execFile } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { mapInOrder, range } from '../../src/base/concurrency.ts';
import { corpusLines, root } from '../inputs.ts';
import { command, PEERS_PYTHON, row, run, secondsFor, secondsInProgram } from '../support.ts';

/** At its fastest: one process a core, each with one thread and a list of files. */
function tesseract(folder: string): Promise<unknown> {
  const files = readdirSync(folder).map((name) => join(folder, name));
  const cores = availableParallelism();
  const calls = Array.from({ length: cores }, (_, core) => {
    const list = join(root, `list${core}`);
    writeFileSync(list, files.filter((_, i) => i % cores === core).join('\n'));
    return promisify(execFile)('tesseract', [list, 'stdout', '-l', 'ara', '--psm', '13'], {
      env: { ...process.env, OMP_THREAD_LIMIT: '1' },
    });
  });
  return Promise.all(calls);
}

export async function benchRead(): Promise<void> {
  const { count, all, strips, sample } = await corpusLines();
  const peers = {
    Tesseract: count / (await secondsFor(() => tesseract(all))),
    kraken: strips.length / Number(run(PEERS_PYTHON, ['bench/peers/kraken_read.py', sample])),
  };
  const own = count / (await command('read', all));
  for (const [name, peer] of Object.entries(peers))
    row(`read ${count} lines, command`, `${own.toFixed(0)} lines/s`, `${name}: ${peer.toFixed(1)}`, own / peer);
  // So short a run is easily upset, so each side's best of three counts.
  const bestRate = async (seconds: () => number | Promise<number>): Promise<number> =>
    strips.length / Math.min(...(await mapInOrder(range(0, 3), 1, async () => seconds())));
  const peer = await bestRate(() => secondsFor(() => tesseract(sample)));
  const few = {
    '`readFiles`': await bestRate(() => secondsInProgram('await tarmim.readFiles([path])', sample)),
    command: await bestRate(() => command('read', sample)),
  };
  for (const [name, rate] of Object.entries(few))
    row(
      `read ${strips.length} lines, ${name}`,
      `${rate.toFixed(0)} lines/s`,
      `Tesseract: ${peer.toFixed(1)}`,
      rate / peer,
    );
}
