import type { Choices, PageSummary } from '../src/server/protocol.ts';

/** Asks the server, and rejects with its own words if it refuses. */
export async function ask<T>(method: string, path: string, body?: object, signal?: AbortSignal): Promise<T> {
  const response = await fetch(`/api/${path}`, {
    method,
    signal,
    body: body instanceof Blob ? body : body && JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** The path of something of a page, under the API. */
export function pagePath({ id }: PageSummary, part: string, query: Partial<Choices> & Record<string, unknown>): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  return `pages/${id}${part}?${new URLSearchParams(given)}`;
}

export function download(path: string, name: string): void {
  Object.assign(document.createElement('a'), { href: `/api/${path}`, download: name }).click();
}
