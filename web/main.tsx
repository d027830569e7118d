import { type JSX, render } from 'preact';
import { book, complain, loadBook, pages } from './book.ts';
import { addDropped, watchJobs } from './jobs.ts';
import { onKey } from './keys.ts';
import { AddPages } from './parts/add-pages.tsx';
import { Dialogs } from './parts/dialogs.tsx';
import { LineList } from './parts/line-list.tsx';
import { Pager } from './parts/pager.tsx';
import { Stage } from './parts/stage.tsx';
import { Status } from './parts/status.tsx';
import { Toolbar } from './parts/toolbar.tsx';
import { dialog } from './view.ts';
import { rightToLeft, switchLanguage, words } from './words.ts';

function App(): JSX.Element {
  const [say, hasPages] = [words.value, pages.value.length > 0];
  return (
    <>
      <header class="masthead">
        <img src="/icon.svg" alt="" width="30" height="30" />
        <h1>{say.name}</h1>
        <bdi class="folder">{book.value?.folder.split(/[\\/]/).at(-1)}</bdi>
        {hasPages &&
          (['add', 'export', 'keys'] as const).map((name) => (
            <button key={name} type="button" class={`opens-${name}`} onClick={() => (dialog.value = name)}>
              {say[name]}
            </button>
          ))}
        <button type="button" lang={rightToLeft.value ? 'en' : 'ar'} onClick={switchLanguage}>
          {say.otherLanguage}
        </button>
      </header>
      <Status />
      {hasPages && (
        <main class="desk">
          <Toolbar />
          <Stage />
          <Pager />
          <LineList />
        </main>
      )}
      {book.value && !hasPages && (
        <main class="welcome">
          <h2>{say.welcome}</h2>
          <p>{say.welcomeText}</p>
          <AddPages />
        </main>
      )}
      <Dialogs />
    </>
  );
}

addEventListener('keydown', onKey);
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', (event) => {
  event.preventDefault();
  dialog.value = undefined;
  if (event.dataTransfer) addDropped(event.dataTransfer).catch(complain);
});
// The command line may have restored more pages meanwhile.
addEventListener('focus', () => loadBook().catch(complain));
render(<App />, document.body);
loadBook()
  .then(() => watchJobs())
  .catch(complain);
