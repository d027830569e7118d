import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { TarmimError } from '../../base/errors.ts';
import { cachePath, packagePath, sha256 } from '../../base/files.ts';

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

/** Compiles `native/<name>.cc` on first use, and returns its cached file. */
function build(libtorch: string, name: string, flags: string[] = []): string {
  const source = packagePath('native', `${name}.cc`);
  const version = libtorchVersion(libtorch);
  const key = sha256(
    [readFileSync(source), readFileSync(packagePath('native', 'expose.h')), libtorch, flags.length].join(),
  );
  const binding = cachePath(`${name}-${version}-${process.arch}-${key.slice(0, 12)}.node`);
  if (existsSync(binding)) return binding;

  console.error(`Building the ${name} for libtorch ${version}, once`);
  mkdirSync(cachePath(), { recursive: true });
  const compiler = process.env.CXX ?? 'c++';
  const partial = `${binding}.${randomUUID()}`;
  const result = spawnSync(compiler, [source, '-o', partial, ...compilerFlags(libtorch), ...flags], {
    encoding: 'utf8',
  });
  if (result.status !== 0) {
    const cause = result.error?.message ?? result.stderr.slice(0, 4000);
    throw new TarmimError(`the libtorch ${name} needs a C++20 compiler (set CXX); ${compiler} failed:\n${cause}`);
  }
  renameSync(partial, binding);
  return binding;
}

export function buildBinding(libtorch: string): string {
  return build(libtorch, 'binding');
}

/** NCCL's and CUDA's headers come with the packages that pip installs beside torch, and with the CUDA toolkit. */
function cudaIncludes(libtorch: string): string[] {
  const packages = join(libtorch, '..', 'nvidia');
  const homes = existsSync(packages) ? readdirSync(packages).map((name) => join(packages, name)) : [];
  return [...homes, process.env.CUDA_HOME ?? '/usr/local/cuda'].map((home) => `-I${join(home, 'include')}`);
}

export function buildGroup(libtorch: string, nccl: boolean): string {
  const flags = nccl
    ? ['-DUSE_C10D_NCCL', ...cudaIncludes(libtorch), '-ltorch_cuda', '-lc10_cuda']
    : [`-I${packagePath('native', 'gloo-names')}`];
  return build(libtorch, 'group', flags);
}
