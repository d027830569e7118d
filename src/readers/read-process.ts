// The process behind a ReadingHelper.
import { loadReader } from './open-reader.js';
import { readPaths } from './read-paths.js';

const reader = loadReader(process.argv[2], { threads: 1 });
process.on('message', async ([id, paths]: [number, string[]]) =>
  process.send?.([id, await readPaths(await reader, paths)]),
);
process.on('disconnect', () => process.exit());
