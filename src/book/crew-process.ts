// A helper of a run that has many lines. It works under its parent's hold on the folder, and ends with it.
import { messageOf } from '../base/errors.js';
import { OutputFolder } from '../formats/output-folder.js';
import type { Answer, Order } from './crew.js';
import { PageJob } from './page-job.js';
import { Workshop } from './workshop.js';

const [out, writer] = process.argv.slice(2);
const job = new PageJob(
  new Workshop(out, { threads: 1 }),
  await OutputFolder.open(out, 'restore', writer || undefined),
);
const answer = (message: Answer): unknown => process.send?.(message, () => {});

process.on('disconnect', () => process.exit());
process.on('message', ({ id, task }: Order) =>
  job.run(task).then(
    (result) => answer({ id, result }),
    (error) => answer({ id, code: error.code, message: messageOf(error) }),
  ),
);
answer('ready');
