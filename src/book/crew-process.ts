// A helper of a run that has many lines. It works under its parent's hold on the folder.
import { joinCrew } from '../base/crew.ts';
import { OutputFolder } from '../formats/output-folder.ts';
import { PageJob } from './page-job.ts';
import type { PageTask } from './records.ts';
import { Workshop } from './workshop.ts';

const [out, writer] = process.argv.slice(2);
const job = new PageJob(
  new Workshop(out, { threads: 1 }),
  await OutputFolder.open(out, 'restore', writer || undefined),
);
joinCrew((task: PageTask) => job.run(task));
