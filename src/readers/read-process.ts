// A helper that reads on one thread, since a line is too small to spread over several.
import { joinCrew } from '../base/crew.ts';
import { loadReader } from './open-reader.ts';
import { readPaths } from './read-paths.ts';

const reader = await loadReader(process.argv[2], { threads: 1 });
joinCrew((paths: string[]) => readPaths(reader, paths));
