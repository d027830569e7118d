import { join } from 'node:path';
import { Command, Option } from 'commander';
import type { EvaluateOptions } from '../evaluate/evaluate.ts';
import { TEXT_RULES } from '../text/arabic.ts';
import { deviceOption, integerFrom, readerOption, repeated, threadsOption } from './options.ts';
import { ProgressLine } from './progress.ts';

export const evalCommand = new Command('eval')
  .description('score restorers on real and synthetic damage, and measure their harm')
  .argument('<DATA...>', 'folders of pages or lines')
  .addOption(new Option('--split <NAME>', 'the split to score (default: test)').choices(['train', 'val', 'test']))
  .option('--model <MODEL>', 'a restorer to score; repeat it for more (default: compact and reading)', repeated)
  .addOption(readerOption())
  .option('--damaged <FILE>', 'the stems of the really damaged lines, one a line (default: as books.csv says)')
  .addOption(new Option('--text-rule <RULE>', 'how text is normalised (default: folded)').choices(TEXT_RULES))
  .option('--variants <N>', 'damaged variants of each sound line (default: 8)', integerFrom(1))
  .option('--seed <N>', 'for the damage, the intervals, and any split that no table gives (default: 0)', integerFrom(0))
  .option('--jpeg', 'shift every line by a pixel and save it as a JPEG of quality 75 before it is read')
  .addOption(deviceOption())
  .addOption(threadsOption())
  .option('--json', 'print JSON in place of the tables')
  .option('-o, --out <DIR>', 'also write report.html and report.json')
  .action(async (data: string[], options: EvaluateOptions & { model?: string[]; json?: boolean }) => {
    const [{ evaluate }, { formatEvaluation }] = await Promise.all([
      import('../evaluate/evaluate.ts'),
      import('../evaluate/summary.ts'),
    ]);
    const line = new ProgressLine();
    const evaluation = await evaluate(data, {
      ...options,
      models: options.model,
      onProgress: (done, total) => line.update(`${done}/${total} images scored`),
    });
    line.print(
      options.out ? `The report is ${join(options.out, 'report.html')}` : 'Add -o DIR for a report with pictures.',
    );
    console.log(options.json ? JSON.stringify(evaluation, null, 2) : formatEvaluation(evaluation));
  });
