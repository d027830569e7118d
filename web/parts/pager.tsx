import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { page, pageIndex, pages, showPage, turnPage } from '../book.ts';
import { numeral, words } from '../words.ts';

/** Of a collection of thousands, only this many pages on each side of the one in view are listed. */
const REACH = 250;
/** A page that changed by this percentage gets a full bar. */
const FULL_BAR = 30;

export function Pager(): JSX.Element {
  const [say, index] = [words.value, pageIndex.value];
  const strip = useRef<HTMLOListElement>(null);
  useEffect(() => {
    const [list, current] = [strip.current, strip.current?.querySelector('[aria-current=true]')];
    if (list && current)
      list.scrollBy(current.getBoundingClientRect().left - list.getBoundingClientRect().left - list.clientWidth / 2, 0);
  }, [index]);
  const first = Math.max(0, index - REACH);
  return (
    <nav class="pager" aria-label={say.pages}>
      <button
        type="button"
        aria-label={say.previous}
        title={say.previous}
        disabled={index === 0}
        onClick={() => turnPage(-1)}
      >
        ‹
      </button>
      <p aria-live="polite">
        <bdi class="title">{page.value?.title}</bdi>
        <span>
          {say.page} {say.of(numeral(index + 1), numeral(pages.value.length))}
        </span>
      </p>
      <button
        type="button"
        aria-label={say.next}
        title={say.next}
        disabled={index === pages.value.length - 1}
        onClick={() => turnPage(1)}
      >
        ›
      </button>
      <ol ref={strip}>
        {pages.value.slice(first, index + REACH).map(({ id, title, change, error }, i) => (
          <li key={id}>
            <button
              type="button"
              class={error ? 'bad' : ''}
              title={title}
              aria-current={first + i === index}
              tabIndex={first + i === index ? 0 : -1}
              style={{ '--change': `${Math.min(100, (100 * change) / FULL_BAR)}%` }}
              onClick={() => showPage(id)}
            >
              {numeral(first + i + 1)}
              {error && '!'}
            </button>
          </li>
        ))}
      </ol>
    </nav>
  );
}
