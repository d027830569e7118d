import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { corpusLines, root } from '../inputs.js';
import { command, PEERS_PYTHON, row, run, secondsFor, secondsInProgram } from '../support.js';

/** At its fastest: one process a core, each with one thread and a list of files. */
function tesseract(files: string[]): Promise<unknown> {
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
    Tesseract:
      count / (await secondsFor(() => tesseract(Array.from({ length: count }, (_, i) => join(all, `${i}.png`))))),
    kraken: strips.length / Number(run(PEERS_PYTHON, ['bench/peers/kraken_read.py', sample])),
  };
  const own = count / (await command('read', all));
  for (const [name, peer] of Object.entries(peers))
    row(`read ${count} lines, command`, `${own.toFixed(0)} lines/s`, `${name}: ${peer.toFixed(1)}`, own / peer);
  const few = strips.length / secondsInProgram('await tarmim.readFiles([path])', sample);
  row(
    `read ${strips.length} lines, \`readFiles\``,
    `${few.toFixed(0)} lines/s`,
    `Tesseract: ${peers.Tesseract.toFixed(1)}`,
    few / peers.Tesseract,
  );
}
