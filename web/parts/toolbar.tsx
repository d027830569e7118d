import type { JSX } from 'preact';
import { choices, choose, pageKey } from '../book.ts';
import { undo, undoable } from '../review.ts';
import { blink, draft, mode, overlay } from '../view.ts';
import { percent, words } from '../words.ts';
import { toggleDraft } from '../zones.ts';

type Name = 'wipe' | 'side' | 'blink' | 'faithful' | 'reading';

function Segments<T extends Name>(props: {
  label: string;
  names: T[];
  value: T;
  onPick: (name: T) => unknown;
}): JSX.Element {
  return (
    <fieldset class="segments" aria-label={props.label}>
      {props.names.map((name) => (
        <button key={name} type="button" aria-pressed={name === props.value} onClick={() => props.onPick(name)}>
          {words.value[name]}
        </button>
      ))}
    </fieldset>
  );
}

function Switch({
  label,
  on,
  onChange,
}: {
  label: string;
  on: boolean;
  onChange: (on: boolean) => unknown;
}): JSX.Element {
  return (
    <label class="switch">
      <input type="checkbox" role="switch" checked={on} aria-checked={on} onChange={() => onChange(!on)} />
      {label}
    </label>
  );
}

export function Toolbar(): JSX.Element {
  const [say, { look, strength, fill }] = [words.value, choices.value];
  return (
    <div class="toolbar">
      <div class="group">
        <Segments
          label={say.compare}
          names={['wipe', 'side', 'blink']}
          value={mode.value}
          onPick={(name) => {
            if (name === 'blink') blink();
            else mode.value = name;
          }}
        />
        <Switch label={say.overlay} on={overlay.value} onChange={(on) => (overlay.value = on)} />
      </div>
      <div class="group" title={say.wholeBook}>
        <Segments
          label={say.look}
          names={['faithful', 'reading']}
          value={look}
          onPick={(name) => choose({ look: name })}
        />
        <label class="strength">
          {say.strength}
          <input
            type="range"
            min="0"
            max="1"
            step="0.05"
            value={strength}
            onInput={(event) => (choices.value = { look, fill, strength: event.currentTarget.valueAsNumber })}
            onChange={() => choose()}
          />
          <span aria-hidden="true">{percent(100 * strength)}</span>
        </label>
        <Switch label={say.fill} on={fill} onChange={(on) => choose({ fill: on })} />
      </div>
      <div class="group">
        <button type="button" aria-pressed={Boolean(draft.value)} disabled={!pageKey.value} onClick={toggleDraft}>
          {say.zone}
        </button>
        <button type="button" disabled={undoable.value.length === 0} onClick={undo}>
          {say.undo}
        </button>
      </div>
    </div>
  );
}
