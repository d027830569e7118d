import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { TarmimError } from '../../base/errors.ts';
import { cachePath } from '../../base/files.ts';

const TORCH_VERSION = '2.16.0';
const PYTHON = process.env.PYTHON ?? 'python3';

/** The folder that holds libtorch's `include/` and `lib/`: LIBTORCH, a Python's torch, or our own copy. */
export function locateLibtorch(): string {
  const given = process.env.LIBTORCH;
  if (given === undefined) return fromPython() ?? fromCache();
  if (!existsSync(join(given, 'include', 'ATen'))) {
    throw new TarmimError(`LIBTORCH: expected a folder that holds include/ and lib/, got ${given}`);
  }
  return given;
}

function fromPython(): string | undefined {
  // Asks where torch lies without importing it, which takes seconds.
  const script = 'import importlib.util as u; print(u.find_spec("torch").submodule_search_locations[0])';
  const { status, stdout } = spawnSync(PYTHON, ['-c', script], { encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

function fromCache(): string {
  const folder = cachePath(`torch-${TORCH_VERSION}`);
  if (!existsSync(folder)) {
    console.error(`This needs libtorch. Installing torch==${TORCH_VERSION} with pip into ${folder}`);
    mkdirSync(cachePath(), { recursive: true });
    const partial = mkdtempSync(`${folder}.`);
    const pip = ['-m', 'pip', 'install', '--quiet', '--target', partial, `torch==${TORCH_VERSION}`];
    if (spawnSync(PYTHON, pip, { stdio: ['ignore', 2, 2] }).status !== 0) {
      rmSync(partial, { recursive: true });
      throw new TarmimError('could not install libtorch: install Python 3 with pip, or set LIBTORCH to its folder');
    }
    renameSync(partial, folder);
  }
  return join(folder, 'torch');
}
