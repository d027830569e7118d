import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, TarmimError } from '../base/errors.ts';
import { VERSION } from '../base/files.ts';
import { expectBytes } from './limits.ts';

const TRIES = 5;
const [TIMEOUT_MS, FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [300_000, 250, 600_000];

/** The server has said no, and would say it again. */
export class Refusal extends TarmimError {}

export function isUrl(text: string): boolean {
  return /^https?:\/\//i.test(text);
}

/** When each host last asked us to come back. It holds for every request to that host, not just the one that was told. */
const busyUntil = new Map<string, number>();

/** `Retry-After` is a number of seconds or a date. */
function pauseAskedBy({ headers }: Response): number {
  const value = headers.get('retry-after') ?? '';
  return (/^\d+$/.test(value) ? 1000 * Number(value) : Date.parse(value) - Date.now()) || 0;
}

async function bodyOf(response: Response, limit: number): Promise<Buffer> {
  expectBytes('download', Number(response.headers.get('content-length')), limit);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    expectBytes('download', size, limit);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Fetches up to `limit` bytes. A busy or failing server is asked again, after the pause that it names. */
export async function download(url: string, limit: number): Promise<Buffer> {
  if (!isUrl(url) || !URL.canParse(url)) throw new Refusal(`expected an http or https address, got ${url}`);
  const { host } = new URL(url);
  let failure = '';
  for (let tried = 0; tried < TRIES; tried++) {
    await sleep(Math.max(tried && FIRST_PAUSE_MS * 2 ** (tried - 1), (busyUntil.get(host) ?? 0) - Date.now()));
    try {
      const response = await fetch(url, {
        headers: { 'user-agent': `Tarmim/${VERSION}` },
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      if (response.ok) return await bodyOf(response, limit);
      await response.body?.cancel();
      const { status } = response;
      failure = `the server answered ${status}`;
      if (status === 501 || (status < 500 && status !== 429 && status !== 408)) throw new Refusal(`${url}: ${failure}`);
      const pause = pauseAskedBy(response);
      if (pause > LONGEST_PAUSE_MS)
        throw new TarmimError(`${url}: the server asks us to come back in ${Math.ceil(pause / 60_000)} minutes`);
      busyUntil.set(host, Math.max(busyUntil.get(host) ?? 0, Date.now() + pause));
    } catch (error) {
      if (error instanceof TarmimError) throw error;
      failure = messageOf((error as Error).cause ?? error);
    }
  }
  throw new TarmimError(`${url}: ${failure}, ${TRIES} times`);
}
