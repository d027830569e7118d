import { realpathSync, statSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { TarmimError } from '../base/errors.ts';
import { stemOf } from '../base/files.ts';
import type { FoundImage } from './image-files.ts';

export interface PlannedFile {
  path: string;
  /** The output's path without its ending. */
  base: string;
}

/** As a file system that ignores case and Unicode form would compare them. */
export function folded(name: string): string {
  return name.normalize().toLowerCase();
}

/**
 * Names each result after its source's stem, in the same subfolder. Sources that share a stem keep their ending
 * (`a.png`, `a.tif`), and those that share a whole name get a number, so that no result replaces another.
 */
export function outputStems(images: { name: string }[], endings: readonly string[]): string[] {
  const stems = images.map(({ name }) => join(dirname(name), stemOf(name)));
  const claims = (stem: string): string[] => endings.map((ending) => folded(stem + ending));
  const counts = new Map<string, number>();
  for (const claim of stems.flatMap(claims)) counts.set(claim, (counts.get(claim) ?? 0) + 1);
  const isShared = (stem: string): boolean => claims(stem).some((claim) => (counts.get(claim) as number) > 1);
  const taken = new Set(stems.filter((stem) => !isShared(stem)).flatMap(claims));
  const nextNumber = new Map<string, number>();
  return stems.map((stem, i) => {
    if (!isShared(stem)) return stem;
    const long = `${stem}_${extname(images[i].name).slice(1)}`;
    let name = long;
    while (claims(name).some((claim) => taken.has(claim))) {
      nextNumber.set(long, (nextNumber.get(long) ?? 1) + 1);
      name = `${long}_${nextNumber.get(long)}`;
    }
    for (const claim of claims(name)) taken.add(claim);
    return name;
  });
}

/** The same for every name of a file: a link, another case, another path. */
function identityOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  // Some network and FAT volumes number no files.
  return stats && (stats.ino ? `${stats.dev}:${stats.ino}` : realpathSync(path));
}

/** Refuses the whole job if any of the `outputs` is one of the `inputs`. */
export function refuseReplacing(inputs: Iterable<string>, outputs: Iterable<string>): void {
  const known = new Map([...new Set(inputs)].map((path) => [identityOf(path), path]));
  known.delete(undefined);
  for (const output of outputs) {
    const input = known.get(identityOf(output));
    if (input) throw new TarmimError(`an output could replace the input ${input}: choose another output folder`);
  }
}

/** Gives each image its place under `out`, and refuses the whole job if an output with one of `endings` would replace an input. */
export function planOutputs(images: FoundImage[], out: string, endings: readonly string[]): PlannedFile[] {
  const plan = outputStems(images, endings).map((stem, i) => ({ path: images[i].path, base: join(out, stem) }));
  refuseReplacing(
    images.map(({ path }) => path),
    plan.flatMap(({ base }) => endings.map((ending) => base + ending)),
  );
  return plan;
}
