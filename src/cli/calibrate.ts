import { Command } from 'commander';
import { integerFrom } from './options.ts';
import { ProgressLine } from './progress.ts';

export const calibrateCommand = new Command('calibrate')
  .description('measure real damage, and write a damage profile for damage and train')
  .argument('<DATA...>', 'folders of pages, with a books.csv that says which are damaged')
  .option('-o, --out <DIR|FILE.json>', 'where profile.json and report.html go', 'calibration')
  .option('--seed <N>', 'for the synthetic pages, and any split that no table gives (default: 0)', integerFrom(0))
  .action(async (data: string[], { out, seed }: { out: string; seed?: number }) => {
    const { calibrate } = await import('../evaluate/calibrate.ts');
    const line = new ProgressLine();
    const { outputs } = await calibrate(data, out, {
      seed,
      onNotice: line.print,
      onProgress: (done, total) => line.update(`${done}/${total} pages measured`),
    });
    line.print(`The profile is ${outputs[0]}, and the report is ${outputs[1]}`);
  });
