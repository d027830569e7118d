import type { JSX } from 'preact';
import { notice } from '../book.ts';
import { cancelJob, progress } from '../jobs.ts';
import { numeral, words } from '../words.ts';

/** The job under way, and what came of the last one. */
export function Status(): JSX.Element {
  const [say, job, told] = [words.value, progress.value, notice.value];
  return (
    <div class="status">
      {job && (
        <div class="row job">
          <span>
            {say[job.phase]} {job.total > 0 && say.of(numeral(Math.min(job.total, job.done + 1)), numeral(job.total))}
          </span>
          <progress aria-label={say[job.phase]} {...(job.total > 0 && { max: job.total, value: job.done })} />
          <bdi>{job.current}</bdi>
          <button type="button" onClick={cancelJob}>
            {say.cancel}
          </button>
        </div>
      )}
      {told && (
        <div class={told.bad ? 'row notice bad' : 'row notice'} role={told.bad ? 'alert' : 'status'}>
          <div>
            <strong dir="auto">{told.text}</strong>
            {told.details?.map((detail) => (
              <p key={detail}>
                <bdi>{detail}</bdi>
              </p>
            ))}
          </div>
          <button type="button" onClick={() => (notice.value = undefined)}>
            {say.close}
          </button>
        </div>
      )}
    </div>
  );
}
