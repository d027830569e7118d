import { useSignal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { download, pagePath } from '../api.ts';
import { allSaved, choices, page, pageKey } from '../book.ts';
import { selected } from '../review.ts';
import { language, words } from '../words.ts';
import { begin } from './add-pages.tsx';

function Offer({
  title,
  hint,
  children,
  extras,
}: {
  title: string;
  hint: string;
  children: ComponentChildren;
  extras?: ComponentChildren;
}): JSX.Element {
  return (
    <section class="offer" aria-label={title}>
      <div>
        <h3>{title}</h3>
        <p class="hint">{hint}</p>
        {extras}
      </div>
      <div class="row">{children}</div>
    </section>
  );
}

async function downloadFigure(line?: string): Promise<void> {
  await allSaved();
  if (page.value)
    download(
      pagePath(page.value, '/figure.png', { ...choices.value, language: language.value, line }),
      `${page.value.title}.figure.png`,
    );
}

export function Exports(): JSX.Element {
  const say = words.value;
  const also = useSignal({ crops: false, changes: false });
  const extras = (['crops', 'changes'] as const).map((name) => (
    <label key={name}>
      <input
        type="checkbox"
        checked={also.value[name]}
        onChange={() => (also.value = { ...also.value, [name]: !also.value[name] })}
      />{' '}
      {say[name]}
    </label>
  ));
  return (
    <>
      <p class="hint">{say.exportHint}</p>
      <Offer title={say.toFolder} hint={say.toFolderHint} extras={extras}>
        <button type="button" class="primary" onClick={() => begin({ kind: 'export', to: 'folder', ...also.value })}>
          {say.save}
        </button>
      </Offer>
      <Offer title={say.toZip} hint={say.toZipHint}>
        <button type="button" onClick={() => begin({ kind: 'export', to: 'zip' })}>
          {say.download}
        </button>
      </Offer>
      <Offer title={say.toPdf} hint={say.toPdfHint}>
        <button type="button" onClick={() => begin({ kind: 'export', to: 'pdf' })}>
          {say.download}
        </button>
      </Offer>
      <Offer title={say.figure} hint={say.figureHint}>
        <button type="button" disabled={!pageKey.value} onClick={() => downloadFigure()}>
          {say.thisPage}
        </button>
        <button type="button" disabled={!selected.value} onClick={() => downloadFigure(selected.value)}>
          {say.thisLine}
        </button>
      </Offer>
    </>
  );
}
