import { choices, choose, pageKey, turnPage } from './book.ts';
import { bringIntoView, panBy, zoomBy } from './deep-zoom.ts';
import { judge, ranked, selected, stepLine, undo } from './review.ts';
import { blink, dialog, draft, mode, overlay, wipe } from './view.ts';
import { rightToLeft } from './words.ts';
import { keepDraft, nudgeDraft, toggleDraft } from './zones.ts';

const ARROWS: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function judgeSelected(verdict: 'accepted' | 'rejected'): void {
  const line = ranked.value.find(({ id }) => id === selected.value);
  if (line) judge(line, verdict);
  stepLine(1);
}

function moveWipe(step: number): void {
  mode.value = 'wipe';
  wipe.value = Math.min(1, Math.max(0, wipe.value + (rightToLeft.value ? -step : step)));
}

/** By the key's place, not its letter, so that they work on an Arabic keyboard too. */
const ON_A_PAGE: Record<string, () => unknown> = {
  KeyJ: () => stepLine(1),
  KeyK: () => stepLine(-1),
  KeyA: () => judgeSelected('accepted'),
  KeyR: () => judgeSelected('rejected'),
  KeyB: blink,
  KeyO: () => (overlay.value = !overlay.value),
  KeyF: () => choose({ fill: !choices.value.fill }),
  KeyL: () => choose({ look: choices.value.look === 'reading' ? 'faithful' : 'reading' }),
  KeyZ: toggleDraft,
  BracketLeft: () => moveWipe(-0.05),
  BracketRight: () => moveWipe(0.05),
  Equal: () => zoomBy(1.5),
  Minus: () => zoomBy(1 / 1.5),
  Digit0: () => bringIntoView(),
};

const ANYWHERE: Record<string, () => unknown> = {
  PageDown: () => turnPage(1),
  PageUp: () => turnPage(-1),
  KeyU: undo,
  Slash: () => (dialog.value = 'keys'),
};

function actionOf({ code, shiftKey, ctrlKey, metaKey, altKey, target }: KeyboardEvent): (() => unknown) | undefined {
  const field = target instanceof HTMLInputElement ? target.type : undefined;
  if (dialog.value || altKey || field === 'url') return undefined;
  if (ctrlKey || metaKey) return code === 'KeyZ' && !shiftKey ? undo : undefined;
  if (draft.value && code === 'Enter') return keepDraft;
  if (draft.value && code === 'Escape') return toggleDraft;
  if (!(code in ARROWS)) return ANYWHERE[code] ?? (pageKey.value ? ON_A_PAGE[code] : undefined);
  const [across, down] = ARROWS[code];
  if (draft.value) return () => nudgeDraft(across, down, shiftKey);
  // Sliders and groups of choices have their own use for the arrows.
  if (field === 'range' || field === 'radio') return undefined;
  if (shiftKey) return pageKey.value ? () => panBy(across / 5, down / 5) : undefined;
  return down ? () => stepLine(down) : () => turnPage(rightToLeft.value ? -across : across);
}

export function onKey(event: KeyboardEvent): void {
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
}
