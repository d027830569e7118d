// A helper that reads on one thread, since a line is too small to spread over several.
import { joinCrew } from '../base/crew.js';
import { loadReader } from './open-reader.js';
import { readPaths } from './read-paths.js';

const reader = await loadReader(process.argv[2], { threads: 1 });
joinCrew((paths: string[]) => readPaths(reader, paths));
