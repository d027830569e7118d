// Drawing a zone that must stay untouched, by pointer or by keyboard.
import type { Outline } from '../src/server/protocol.ts';
import { visible } from './deep-zoom.ts';
import { addZone } from './review.ts';
import { type Area, draft } from './view.ts';

export function cornersOf({ x, y, width, height }: Area): Outline {
  return [
    [x, y],
    [x + width, y],
    [x + width, y + height],
    [x, y + height],
  ];
}

export function areaOf(outline: Outline, margin = 0): Area {
  const [xs, ys] = [outline.map(([x]) => x), outline.map(([, y]) => y)];
  const [x, y] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return { x, y, width: Math.max(...xs) + margin - x, height: Math.max(...ys) + margin - y };
}

/** Starts with a box in the middle of what is in view, or gives it up. */
export function toggleDraft(): void {
  const { x, y, width, height } = visible.value;
  const side = Math.min(width, height) / 6;
  draft.value = draft.value
    ? undefined
    : { x: x + width / 2 - side, y: y + (height - side) / 2, width: 2 * side, height: side };
}

export function nudgeDraft(across: number, down: number, sizing: boolean): void {
  if (!draft.value) return;
  const { x, y, width, height } = draft.value;
  const step = Math.min(visible.value.width, visible.value.height) / 50;
  draft.value = sizing
    ? { x, y, width: Math.max(step, width + across * step), height: Math.max(step, height + down * step) }
    : { x: x + across * step, y: y + down * step, width, height };
}

export function keepDraft(): void {
  if (!draft.value || draft.value.width < 2 || draft.value.height < 2) return;
  addZone(cornersOf(draft.value).map(([x, y]) => [Math.round(x), Math.round(y)]));
  draft.value = undefined;
}

/** Drags out a zone over `surface`, which covers the main viewer. */
export function dragDraft(start: PointerEvent, surface: Element): void {
  const pointOf = ({ clientX, clientY }: PointerEvent): Outline[number] => {
    const [box, { x, y, width, height }] = [surface.getBoundingClientRect(), visible.value];
    return [x + (width * (clientX - box.left)) / box.width, y + (height * (clientY - box.top)) / box.height];
  };
  const [from, stop] = [pointOf(start), new AbortController()];
  const stretch = (event: PointerEvent): void => {
    draft.value = areaOf([from, pointOf(event)]);
  };
  addEventListener('pointermove', stretch, { signal: stop.signal });
  addEventListener('pointercancel', () => stop.abort(), { signal: stop.signal });
  addEventListener(
    'pointerup',
    (event) => {
      stop.abort();
      stretch(event);
      keepDraft();
    },
    { signal: stop.signal },
  );
}
