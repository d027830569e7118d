// The lines of the page in view, and what has been decided of them.
import { batch, computed, effect, signal } from '@preact/signals';
import type { LineDetail, Outline, PageDecisions, PageDetail, PageSummary, Readings } from '../src/server/protocol.ts';
import { ask, pagePath } from './api.ts';
import { allSaved, choices, complain, fill, look, page, pageKey, save, showPage } from './book.ts';

const NONE: PageDecisions = { accepted: [], rejected: [], zones: [] };
/** Reading costs the server a second, so it waits until the page has been looked at for this long. */
const READ_AFTER_MS = 500;

export const lines = signal<LineDetail[] | undefined>(undefined);
export const readings = signal<Readings | undefined>(undefined);
export const decisions = signal(NONE);
export const selected = signal<string | undefined>(undefined);
export const undoable = signal<{ id: string; before: PageDecisions; line?: string }[]>([]);

/** Names each page's untouched parts in its tiles' addresses. A page that has not been edited here has the visit's own. */
const edits = signal<Record<string, number>>({});
const visit = Date.now();
export const editionOf = (id: string): number => edits.value[id] ?? visit;

const changeOf = ({ inkAdded, inkRemoved, conjecture }: LineDetail): number => inkAdded + inkRemoved + conjecture;
export const ranked = computed(() => lines.value?.toSorted((a, b) => changeOf(b) - changeOf(a)) ?? []);

export function verdictOf(id: string): 'accepted' | 'rejected' | undefined {
  const { accepted, rejected } = decisions.value;
  return accepted.includes(id) ? 'accepted' : rejected.some((line) => line.id === id) ? 'rejected' : undefined;
}

/** Shows the decision at once, and takes it back if it could not be saved. */
async function store(id: string, next: PageDecisions, previous?: PageDecisions): Promise<void> {
  const isShown = (): boolean => page.value?.id === id;
  const untouched = ({ rejected, zones }: PageDecisions): string => JSON.stringify([rejected, zones]);
  if (isShown()) decisions.value = next;
  try {
    await save(`pages/${id}/decisions`, next);
    if (!previous || untouched(previous) !== untouched(next)) edits.value = { ...edits.value, [id]: Date.now() };
  } catch {
    if (isShown() && previous) decisions.value = previous;
  }
}

function decide(change: Partial<PageDecisions>): void {
  // Until the page's own decisions have arrived, a save would replace them.
  if (!page.value || !lines.value) return;
  const [{ id }, before] = [page.value, decisions.value];
  undoable.value = [...undoable.value, { id, before, line: selected.value }];
  store(id, { ...before, ...change }, before);
}

/** The same verdict again takes it back. */
export function judge({ id, outline }: LineDetail, verdict: 'accepted' | 'rejected'): void {
  const accepted = decisions.value.accepted.filter((other) => other !== id);
  const rejected = decisions.value.rejected.filter((other) => other.id !== id);
  if (verdictOf(id) === verdict) decide({ accepted, rejected });
  else if (verdict === 'accepted') decide({ accepted: [...accepted, id], rejected });
  else decide({ accepted, rejected: [...rejected, { id, polygon: outline }] });
}

export function addZone(zone: Outline): void {
  decide({ zones: [...decisions.value.zones, zone] });
}

export function removeZone(index: number): void {
  decide({ zones: decisions.value.zones.filter((_, i) => i !== index) });
}

export function undo(): void {
  const last = undoable.value.at(-1);
  if (!last) return;
  undoable.value = undoable.value.slice(0, -1);
  store(last.id, last.before);
  showPage(last.id);
  selected.value = last.line;
}

export function stepLine(step: number): void {
  const at = ranked.value.findIndex(({ id }) => id === selected.value);
  selected.value = (ranked.value[at < 0 ? 0 : at + step] ?? ranked.value[at])?.id;
}

/** Runs `job` for the page in view whenever what it reads changes, and drops the answer of the run before. */
function follow(job: (shown: PageSummary, signal: AbortSignal) => Promise<void>): void {
  effect(() => {
    const stop = new AbortController();
    if (pageKey.value) job(page.peek() as PageSummary, stop.signal).catch(complain);
    return () => stop.abort();
  });
}

pageKey.subscribe(() =>
  batch(() => {
    [lines.value, decisions.value, selected.value] = [undefined, NONE, undefined];
  }),
);

follow(async (shown, signal) => {
  const path = pagePath(shown, '', { look: look.value, fill: fill.value });
  await allSaved();
  const detail = await ask<PageDetail>('GET', path, undefined, signal);
  batch(() => {
    if (!lines.value) decisions.value = detail.decisions;
    lines.value = detail.lines;
  });
});

follow(async (shown, signal) => {
  const path = pagePath(shown, '/readings', { ...choices.value });
  readings.value = undefined;
  await new Promise((resolve) => setTimeout(resolve, READ_AFTER_MS));
  readings.value = await ask<Readings>('GET', path, undefined, signal);
});
