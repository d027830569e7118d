// The folder's pages, the one in view, and what is chosen for them all.
import { batch, computed, effect, signal } from '@preact/signals';
import type { BookSummary, Choices } from '../src/server/protocol.ts';
import { ask } from './api.ts';
import { words } from './words.ts';

export const book = signal<BookSummary | undefined>(undefined);
export const choices = signal<Choices>({ look: 'faithful', strength: 1, fill: true });
export const look = computed(() => choices.value.look);
export const fill = computed(() => choices.value.fill);
export const notice = signal<{ text: string; details?: string[]; bad?: boolean } | undefined>(undefined);

const wanted = signal(location.hash.slice(1));
export const pages = computed(() => book.value?.pages ?? []);
export const pageIndex = computed(() =>
  Math.max(
    0,
    pages.value.findIndex(({ id }) => id === wanted.value),
  ),
);
export const page = computed(() => pages.value.at(pageIndex.value));
/** Changes only when another picture is to be shown, not whenever the list of pages is read again. */
export const pageKey = computed(() => (page.value?.size ? `${page.value.id} ${page.value.stamp}` : undefined));

export function complain(error: unknown): void {
  if (error instanceof DOMException && error.name === 'AbortError') return;
  notice.value = { text: error instanceof TypeError ? words.value.unreachable : (error as Error).message, bad: true };
}

export async function loadBook(): Promise<void> {
  const summary = await ask<BookSummary>('GET', 'book');
  batch(() => {
    if (!book.value) choices.value = summary.choices;
    book.value = summary;
    // Pages that arrive must not push aside the one in view.
    if (!wanted.value) wanted.value = summary.pages[0]?.id ?? '';
  });
}

export function showPage(id: string): void {
  wanted.value = id;
}

export function turnPage(step: number): void {
  const next = pages.value[pageIndex.value + step];
  if (next) showPage(next.id);
}

let saving: Promise<unknown> = Promise.resolve();

/** Saves go one after another, so that the last thing decided is the last thing written. */
export function save(path: string, value: object): Promise<unknown> {
  const saved = saving.then(() => ask('PUT', path, value));
  saving = saved.catch(complain);
  return saved;
}

export function allSaved(): Promise<unknown> {
  return saving;
}

/** All three are saved together, so that what is exported is what is shown. */
export function choose(change: Partial<Choices> = {}): void {
  choices.value = { ...choices.value, ...change };
  save('settings', choices.value);
}

effect(() => {
  if (page.value) history.replaceState(null, '', `#${page.value.id}`);
});
addEventListener('hashchange', () => showPage(location.hash.slice(1)));
