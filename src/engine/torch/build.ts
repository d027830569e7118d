import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { TarmimError } from '../../base/errors.js';
import { cachePath, packagePath } from '../../base/files.js';

const require = createRequire(import.meta.url);

export function libtorchVersion(libtorch: string): string {
  const header = readFileSync(join(libtorch, 'include/torch/headeronly/version.h'), 'utf8');
  return ['MAJOR', 'MINOR', 'PATCH'].map((part) => header.match(`TORCH_VERSION_${part} (\\d+)`)?.[1]).join('.');
}

function compilerFlags(libtorch: string): string[] {
  const lib = join(libtorch, 'lib');
  const includes = [
    join(libtorch, 'include'),
    join(libtorch, 'include/torch/csrc/api/include'),
    join(dirname(require.resolve('node-api-headers/package.json')), 'include'),
    dirname(require.resolve('node-addon-api/package.json')),
  ];
  return [
    ...['-std=c++20', '-O1', '-shared', '-fPIC', '-DNAPI_CPP_EXCEPTIONS', '-DNAPI_VERSION=8'],
    ...includes.map((folder) => `-I${folder}`),
    // libtorch pulls in the CUDA library, whose kernels register themselves; no symbol of ours keeps it linked.
    process.platform === 'darwin' ? '-Wl,-undefined,dynamic_lookup' : '-Wl,--no-as-needed',
    ...[`-L${lib}`, `-Wl,-rpath,${lib}`, '-ltorch', '-ltorch_cpu', '-lc10'],
  ];
}

/** Compiles the binding on first use, and returns its cached file. */
export function buildBinding(libtorch: string): string {
  const source = packagePath('native', 'binding.cc');
  const version = libtorchVersion(libtorch);
  const key = createHash('sha256').update(readFileSync(source)).update(libtorch).digest('hex').slice(0, 12);
  const binding = cachePath(`binding-${version}-${process.arch}-${key}.node`);
  if (existsSync(binding)) return binding;

  console.error(`Building the binding to libtorch ${version}, once`);
  mkdirSync(cachePath(), { recursive: true });
  const compiler = process.env.CXX ?? 'c++';
  const partial = `${binding}.${process.pid}`;
  const result = spawnSync(compiler, [source, '-o', partial, ...compilerFlags(libtorch)], { encoding: 'utf8' });
  if (result.status !== 0) {
    const cause = result.error?.message ?? result.stderr.slice(0, 4000);
    throw new TarmimError(`the libtorch binding needs a C++20 compiler (set CXX); ${compiler} failed:\n${cause}`);
  }
  renameSync(partial, binding);
  return binding;
}
