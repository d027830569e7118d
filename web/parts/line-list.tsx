import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { LineDetail } from '../../src/server/protocol.ts';
import { pageKey } from '../book.ts';
import { bringIntoView } from '../deep-zoom.ts';
import { decisions, judge, lines, ranked, readings, removeZone, selected, verdictOf } from '../review.ts';
import { numeral, percent, words } from '../words.ts';
import { areaOf } from '../zones.ts';

/** Words that the other reading lacks are marked. */
function Reading({ text, other }: { text?: string; other?: string }): JSX.Element {
  const shared = new Set(other?.split(' '));
  return (
    <dd lang="ar" dir="rtl">
      {text
        ?.split(' ')
        .map((word) => [other === undefined || shared.has(word) ? word : <mark key={word}>{word}</mark>, ' ']) ?? '…'}
    </dd>
  );
}

function Line({ line }: { line: LineDetail }): JSX.Element {
  const [say, verdict, reading] = [words.value, verdictOf(line.id), readings.value?.[line.id]];
  const isSelected = selected.value === line.id;
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    // On a narrow window the list lies under the page, which must stay in view.
    if (isSelected && matchMedia('(width > 56rem)').matches) item.current?.scrollIntoView({ block: 'nearest' });
  }, [isSelected]);
  const figures = { added: line.inkAdded, removed: line.inkRemoved, conjecture: line.conjecture };
  return (
    <li ref={item} class={`line ${verdict ?? ''}`} aria-current={isSelected} data-line={line.id}>
      <div class="row">
        <button type="button" class="pick" onClick={() => (selected.value = line.id)}>
          {say.line} {numeral((lines.value?.indexOf(line) ?? 0) + 1)}
        </button>
        {(['accepted', 'rejected'] as const).map((own) => (
          <button key={own} type="button" class={own} aria-pressed={verdict === own} onClick={() => judge(line, own)}>
            {own === 'accepted' ? say.accept : say.reject}
          </button>
        ))}
      </div>
      <p class="figures">
        {(['added', 'removed', 'conjecture'] as const).map(
          (kind) =>
            figures[kind] >= 0.05 && (
              <span key={kind} class={`key ${kind}`}>
                {say[kind]} {percent(figures[kind])}
              </span>
            ),
        )}
        {verdict && <strong>{say[verdict]}</strong>}
      </p>
      {line.text && (
        <dl>
          <dt>{say.transcription}</dt>
          <Reading text={line.text} />
        </dl>
      )}
      <div class="machine">
        <h3>{say.machine}</h3>
        <dl>
          <dt>{say.before}</dt>
          <Reading text={reading?.before} other={reading?.after} />
          <dt>{say.after}</dt>
          <Reading text={reading?.after} other={reading?.before} />
        </dl>
      </div>
    </li>
  );
}

export function LineList(): JSX.Element {
  const [say, { zones }] = [words.value, decisions.value];
  const decided = ranked.value.filter(({ id }) => verdictOf(id)).length;
  return (
    <aside class="lines" aria-label={say.lines}>
      <header>
        <h2>{say.lines}</h2>
        <span aria-live="polite">
          {ranked.value.length > 0 && `${say.of(numeral(decided), numeral(ranked.value.length))} ${say.decided}`}
        </span>
        <p>
          {say.linesHint}. {say.machineHint}
        </p>
      </header>
      {zones.length > 0 && (
        <ul class="zones" aria-label={say.zones}>
          {zones.map((zone, i) => (
            <li key={`${zone}`} class="row">
              <button type="button" class="pick" onClick={() => bringIntoView(areaOf(zone, 60))}>
                {say.zoneNumber} {numeral(i + 1)}
              </button>
              <button type="button" onClick={() => removeZone(i)}>
                {say.remove}
              </button>
            </li>
          ))}
        </ul>
      )}
      <ol>
        {ranked.value.map((line) => (
          <Line key={line.id} line={line} />
        ))}
      </ol>
      {(!pageKey.value || lines.value?.length === 0) && <p class="nothing">{say.noLines}</p>}
    </aside>
  );
}
