import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, naming, TarmimError } from '../base/errors.ts';
import { cachePath, readText, writeAtomically } from '../base/files.ts';
import type { FloatArray } from '../base/numbers.ts';
import { decodeWeightFile } from './state-dict.ts';

const PREFIX = 'hf:';

export function isHubName(name: string): boolean {
  return name.startsWith(PREFIX);
}

/** `owner/repo` with no `hf:`, where no such path is on disk. */
export function isBareRepository(name: string): boolean {
  return /^[\w-][\w.-]*\/[\w.-]+$/.test(name) && !existsSync(name);
}

/** The cached copy of `hf:owner/repo/file`, downloaded on first use. Nothing if the repository has no such file. */
export async function hubFile(name: string): Promise<string | undefined> {
  const parts = name.slice(PREFIX.length).split('/');
  if (parts.length < 3 || parts.some((part) => /^\.*$|\\/.test(part)))
    throw new TarmimError(`expected hf:owner/repo/file, got ${name}`);
  const path = cachePath('hub', ...parts);
  if (existsSync(path)) return path;

  const { HF_ENDPOINT = 'https://huggingface.co', HF_TOKEN } = process.env;
  const [owner, repo, ...file] = parts.map(encodeURIComponent);
  const url = `${HF_ENDPOINT}/${owner}/${repo}/resolve/main/${file.join('/')}`;
  const response = await fetch(url, { headers: HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : {} }).catch(
    (error) => {
      throw new TarmimError(`${name}: could not reach ${HF_ENDPOINT}: ${messageOf(error.cause ?? error)}`);
    },
  );
  if (!response.ok || !response.body) {
    await response.body?.cancel();
    if (response.status === 404) return undefined;
    throw new TarmimError(
      `${name}: the hub answered ${response.status}. Check the name, set HF_TOKEN, or give a downloaded copy`,
    );
  }
  console.error(`Downloading ${name} into ${dirname(path)}`);
  await mkdir(dirname(path), { recursive: true });
  await naming(name, () => writeAtomically(path, response.body as AsyncIterable<Uint8Array>));
  return path;
}

/** A pretrained model's files: a folder, or `hf:owner/repo`, with or without its `hf:`. */
export class Repository {
  readonly name: string;

  constructor(name: string) {
    this.name = isBareRepository(name) ? PREFIX + name : name;
  }

  /** The first of these files that it has. What is cached already wins, so that no network is needed twice. */
  async find(...files: string[]): Promise<string> {
    const onHub = isHubName(this.name);
    const folder = onHub ? cachePath('hub', this.name.slice(PREFIX.length)) : this.name;
    let path = files.map((file) => join(folder, file)).find(existsSync);
    for (const file of onHub ? files : []) path ??= await hubFile(`${this.name}/${file}`);
    if (!path) throw new TarmimError(`${this.name} has no ${files.join(' or ')}`);
    return path;
  }

  async json(...files: string[]): Promise<Record<string, unknown>> {
    const path = await this.find(...files);
    return naming(path, async () => JSON.parse(await readText(path)));
  }

  async weights(): Promise<Map<string, FloatArray>> {
    const path = await this.find('model.safetensors', 'pytorch_model.bin');
    return naming(path, async () => decodeWeightFile(await readFile(path)).tensors);
  }
}
