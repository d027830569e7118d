import { useSignalEffect } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Outline } from '../../src/server/protocol.ts';
import { page, pageKey } from '../book.ts';
import { bringIntoView, drawn, mount, visible, zoomBy } from '../deep-zoom.ts';
import { decisions, lines, selected } from '../review.ts';
import { draft, mode, overlay, showingScan, wipe } from '../view.ts';
import { words } from '../words.ts';
import { areaOf, cornersOf, dragDraft } from '../zones.ts';

function Marks(): JSX.Element {
  const { x, y, width, height } = visible.value;
  const shape = (kind: string, outline: Outline): JSX.Element => <polygon class={kind} points={outline.join(' ')} />;
  const line = lines.value?.find(({ id }) => id === selected.value);
  return (
    <svg
      class={draft.value ? 'marks drawing' : 'marks'}
      viewBox={`${x} ${y} ${width} ${height}`}
      preserveAspectRatio="none"
      aria-hidden="true"
      onPointerDown={(event) => dragDraft(event, event.currentTarget)}
    >
      {decisions.value.rejected.map(({ polygon }) => shape('kept', polygon))}
      {decisions.value.zones.map((zone) => shape('kept', zone))}
      {line && shape('selected', line.outline)}
      {draft.value && shape('draft', cornersOf(draft.value))}
    </svg>
  );
}

function Wipe(): JSX.Element {
  return (
    <div class="wipe" style={{ '--at': `${100 * wipe.value}%` }}>
      <input
        type="range"
        min="0"
        max="1"
        step="0.01"
        value={wipe.value}
        aria-label={words.value.wipe}
        onInput={(event) => (wipe.value = event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}

function Remark(): JSX.Element | null {
  const [{ error, note } = { error: undefined, note: undefined }, say] = [page.value, words.value];
  if (error) {
    return (
      <p class="remark bad" role="alert">
        <strong>{say.failed}</strong> <bdi>{error}</bdi>
      </p>
    );
  }
  const text = draft.value ? say.zoneHint : note ? say[note] : !drawn.value && say.loading;
  return text ? <p class={text === say.loading ? 'remark late' : 'remark'}>{text}</p> : null;
}

/** The page itself, before and after. */
export function Stage(): JSX.Element {
  const [main, twin] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  useLayoutEffect(() => mount(main.current as HTMLElement, twin.current as HTMLElement), []);
  useSignalEffect(() => {
    const outline = selected.value && lines.peek()?.find(({ id }) => id === selected.value)?.outline;
    if (outline) bringIntoView(areaOf(outline, areaOf(outline).height / 2));
  });
  const say = words.value;
  return (
    <section
      class={`stage ${mode.value} ${pageKey.value ? '' : 'void'}`}
      aria-label={say.viewer}
      data-drawn={drawn.value}
    >
      <div class="pane twin">
        <div class="viewer" dir="ltr" ref={twin} />
        <span class="tag">{say.before}</span>
      </div>
      <div class="pane">
        <div class="viewer" dir="ltr" ref={main} />
        <Marks />
        {mode.value === 'wipe' && !draft.value && <Wipe />}
        <span class="tag" aria-live="polite">
          {mode.value === 'wipe' || (mode.value === 'blink' && showingScan.value) ? say.before : say.after}
        </span>
        {mode.value === 'wipe' && <span class="tag end">{say.after}</span>}
      </div>
      {overlay.value && (
        <ul class="legend">
          {(['added', 'removed', 'conjecture'] as const).map((kind) => (
            <li key={kind} class={`key ${kind}`}>
              {say[kind]}
            </li>
          ))}
        </ul>
      )}
      <div class="zoom">
        <button type="button" aria-label={say.zoomIn} title={say.zoomIn} onClick={() => zoomBy(1.5)}>
          +
        </button>
        <button type="button" aria-label={say.zoomOut} title={say.zoomOut} onClick={() => zoomBy(1 / 1.5)}>
          −
        </button>
        <button type="button" onClick={() => bringIntoView()}>
          {say.fit}
        </button>
      </div>
      <Remark />
    </section>
  );
}
