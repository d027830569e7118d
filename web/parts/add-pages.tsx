import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { JobRequest } from '../../src/server/protocol.ts';
import { book, notice } from '../book.ts';
import { addFiles, startJob } from '../jobs.ts';
import { dialog } from '../view.ts';
import { words } from '../words.ts';

export function begin(request: JobRequest): void {
  [dialog.value, notice.value] = [undefined, undefined];
  startJob(request);
}

export function AddPages(): JSX.Element {
  const say = words.value;
  const [picker, address] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];
  function onPicked(): void {
    const input = picker.current as HTMLInputElement;
    addFiles([...(input.files ?? [])].map((file) => [file.name, file]));
    [input.value, dialog.value] = ['', undefined];
  }
  function onAddress(event: Event): void {
    event.preventDefault();
    begin({ kind: 'iiif', url: address.current?.value.trim() ?? '' });
  }
  return (
    <div class="add">
      <div class="dropzone">
        <p>
          <strong>{say.drop}</strong>
        </p>
        <p class="hint">{say.dropHint}</p>
        <input ref={picker} type="file" multiple hidden onChange={onPicked} />
        <div class="row">
          <button type="button" class="primary" onClick={() => picker.current?.click()}>
            {say.choose}
          </button>
          <button type="button" onClick={() => begin({ kind: 'examples' })}>
            {say.examples}
          </button>
        </div>
      </div>
      <form onSubmit={onAddress}>
        <label for="iiif">{say.iiif}</label>
        <div class="row">
          <input ref={address} id="iiif" type="url" dir="ltr" required placeholder="https://…/manifest.json" />
          <button type="submit">{say.fetch}</button>
        </div>
      </form>
      <p class="hint">
        {say.folderIs} <bdi>{book.value?.folder}</bdi>
      </p>
    </div>
  );
}
