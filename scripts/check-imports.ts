// Imports point down this list and rightwards within a row, never up. Biome checks that there are no circles.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';

const LAYERS = [
  'cli',
  'server',
  'index.ts',
  'train',
  'evaluate',
  'book',
  'restore',
  'readers',
  'damage',
  'corpus',
  'nets',
  'engine',
  'formats',
  'page',
  'image',
  'text',
  'base',
];

const root = process.argv[2] ?? 'src';
const layerOf = (path: string): number => LAYERS.indexOf(relative(root, path).split(sep)[0]);

const faults: string[] = [];
for (const name of readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'))) {
  const file = join(root, name);
  if (layerOf(file) < 0) faults.push(`${file} is in no layer`);
  for (const [, target] of readFileSync(file, 'utf8').matchAll(/(?:from |import\(?\s*)'(\.[^']+)'/g)) {
    if (layerOf(join(dirname(file), target)) < layerOf(file))
      faults.push(`${file} imports ${target}, which is above it`);
  }
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
