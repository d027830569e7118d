import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { dialog } from '../view.ts';
import { words } from '../words.ts';
import { AddPages } from './add-pages.tsx';
import { Exports } from './exports.tsx';

const KEYS = {
  keyPages: ['←', '→'],
  keyLines: ['↑', '↓'],
  keyDecide: ['A', 'R'],
  undo: ['U'],
  keyBlink: ['B'],
  keyWipe: ['[', ']'],
  overlay: ['O'],
  fill: ['F'],
  look: ['L'],
  zone: ['Z'],
  keyZoom: ['+', '−', '0'],
  keyPan: ['Shift', '← ↑ ↓ →'],
};

function Keys(): JSX.Element {
  return (
    <dl class="keys">
      {Object.entries(KEYS).map(([name, keys]) => [
        <dt key={name}>{words.value[name as keyof typeof KEYS]}</dt>,
        <dd key={keys}>
          <span dir="ltr">
            {keys.map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </span>
        </dd>,
      ])}
    </dl>
  );
}

const CONTENTS = { add: AddPages, export: Exports, keys: Keys };

export function Dialogs(): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  const name = dialog.value;
  useLayoutEffect(() => (name ? element.current?.showModal() : element.current?.close()), [name]);
  const Content = name && CONTENTS[name];
  return (
    <dialog
      ref={element}
      aria-labelledby="dialog-title"
      onClose={() => {
        if (!element.current?.open) dialog.value = undefined;
      }}
    >
      <header class="row">
        <h2 id="dialog-title">{name && words.value[name]}</h2>
        <button type="button" onClick={() => (dialog.value = undefined)}>
          {words.value.close}
        </button>
      </header>
      {Content && <Content />}
    </dialog>
  );
}
