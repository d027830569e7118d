// Times every feature beside its peer, and prints the table. Run it on an idle machine.
// Usage: npm run bench [-- JOB...]
import { benchDamage } from './jobs/damage.ts';
import { benchLines } from './jobs/lines.ts';
import { benchMetrics } from './jobs/metrics.ts';
import { benchOthers } from './jobs/others.ts';
import { benchBook, benchPages } from './jobs/pages.ts';
import { benchRead } from './jobs/read.ts';
import { benchTraining } from './jobs/training.ts';

const JOBS = {
  lines: benchLines,
  pages: benchPages,
  training: benchTraining,
  damage: benchDamage,
  read: benchRead,
  metrics: benchMetrics,
  others: benchOthers,
  book: benchBook,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(JOBS);
const unknown = names.find((name) => !(name in JOBS));
if (unknown) throw new Error(`expected some of ${Object.keys(JOBS).join(', ')}, got ${unknown}`);
console.log('| job | Tarmim | peer | ratio |\n|---|---|---|---|');
for (const name of names) await JOBS[name as keyof typeof JOBS]();
