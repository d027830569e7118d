import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll } from 'vitest';
import { Random } from '../../src/base/random.ts';
import { encodePng, readRgb } from '../../src/formats/picture.ts';
import { decodeSafetensors, encodeSafetensors } from '../../src/formats/safetensors.ts';
import { initialWeights } from '../../src/nets/layers.ts';

export const SHARED = process.env.TARMIM_SHARED;
export const CLI = resolve('dist/cli/main.js');
export const example = (state, n) => resolve(`examples/${state}/line${n}.png`);
export const exampleText = (n) => readFileSync(`examples/clean/line${n}.gt.txt`, 'utf8').trim();

const root = mkdtempSync(join(tmpdir(), 'tarmim-test-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** A new folder that holds these files. */
export function folder(files = {}) {
  const path = mkdtempSync(join(root, 'f'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
  }
  return path;
}

/** What a folder holds, but for Tarmim's working files. */
export const listing = (path) =>
  readdirSync(path, { recursive: true })
    .filter((name) => !name.includes('.tarmim'))
    .sort();

export const reportIn = (out) => JSON.parse(readFileSync(join(out, 'report.json'), 'utf8'));

export function tarmim(...args) {
  return spawnSync(process.execPath, [CLI, ...args.map(String)], { encoding: 'utf8' });
}

/** Runs a Python oracle, and parses what it prints. */
export function oracle(script, ...args) {
  const printed = execFileSync(process.env.PYTHON, [`test/oracles/${script}.py`, ...args], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  return JSON.parse(printed || 'null');
}

export const readTensors = (path) => decodeSafetensors(readFileSync(path)).tensors;
export const tensorBytes = (tensors) => Buffer.concat(encodeSafetensors({ tensors: new Map(tensors), metadata: {} }));

export function randomArray(...shape) {
  const random = new Random(...shape);
  return { shape, data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, () => random.next()) };
}

/** Weights with no zeros and no identity norms, behind which a mistake could hide. */
export function livelyWeights(parameters) {
  return initialWeights(
    parameters.map((entry) => ({ ...entry, spread: entry.spread || (entry.shape.length > 1 ? 0.02 : 0.2) })),
    7,
  );
}

export function largestDifference(a, b) {
  if (a.length !== b.length) throw new Error(`lengths differ: ${a.length} and ${b.length}`);
  let largest = 0;
  for (let i = 0; i < a.length; i++) largest = Math.max(largest, Math.abs(a[i] - b[i]));
  return largest;
}

export function relativeError(actual, expected) {
  const length = (values) => Math.sqrt(values.reduce((total, value) => total + value * value, 0));
  return length(expected.map((value, i) => value - actual[i])) / length(expected);
}

/** Three manuscripts, one a split, of the four example lines. A tint keeps any image out of two splits. */
export async function smallCorpus(extra = {}) {
  const files = { 'books.csv': 'book_id,split,condition\nalif,train,clean\nba,val,clean\njim,test,clean\n' };
  for (const [tint, book] of ['alif', 'ba', 'jim'].entries()) {
    for (const n of [1, 2, 3, 4]) {
      const line = await readRgb(example('clean', n));
      files[`${book}/${book}${n}.png`] = await encodePng({ ...line, data: line.data.map((value) => value - tint) });
      files[`${book}/${book}${n}.gt.txt`] = exampleText(n);
    }
  }
  return folder({ ...files, ...extra });
}

/** A shipped recipe with these changes, as a file. */
export function recipeFile(name, changes) {
  const recipe = { ...JSON.parse(readFileSync(`recipes/${name}.json`, 'utf8')), ...changes };
  return join(folder({ 'recipe.json': JSON.stringify(recipe) }), 'recipe.json');
}
