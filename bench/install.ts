// Installs the package in an empty folder, from `npm pack` and from the last commit, and restores a line with each.
import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { run, scratch, secondsFor } from './support.ts';

const root = scratch();
const tarball = run('npm', ['pack', '--silent', '--pack-destination', root]).trim().split('\n').at(-1) as string;
for (const [name, source] of Object.entries({ pack: join(root, tarball), git: `git+${pathToFileURL(resolve('.'))}` })) {
  const folder = join(root, name);
  mkdirSync(folder);
  const seconds = await secondsFor(() => run('npm', ['install', source], folder));
  run('npx', ['tarmim', 'restore', 'node_modules/tarmim/examples/damaged/line1.png', '-o', 'out'], folder);
  const library = "import { Restorer } from 'tarmim'; console.log((await Restorer.load()).engine)";
  const engine = run(process.execPath, ['--input-type=module', '-e', library], folder).trim();
  if (!existsSync(join(folder, 'out', 'line1.png'))) throw new Error(`the install from ${name} restored nothing`);
  console.log(`from ${name}: installed in ${seconds.toFixed(0)} s, and restored a line on ${engine}`);
}
