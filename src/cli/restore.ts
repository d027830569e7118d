import { Command } from 'commander';
import type { RestoreFilesOptions } from '../restore/restore-files.js';
import { deviceOption, numberFrom, threadsOption } from './options.js';
import { FileReport } from './report-files.js';

export const restoreCommand = new Command('restore')
  .description('restore line images')
  .argument('<INPUT...>', 'image files or folders')
  .requiredOption('-o, --out <DIR>', 'where the results go')
  .option('--model <NAME|FILE|TRAINING_DIR>', 'the restorer; also FILE.pt or hf:owner/repo/file (default: compact)')
  .option('--strength <0..1>', 'how much of the change to apply (default: 1)', numberFrom(0, 1))
  .option(
    '--changes',
    'also write <stem>.changes.png: ink added in blue, marks removed in orange, conjecture in magenta',
  )
  .addOption(deviceOption())
  .addOption(threadsOption())
  .action(async (inputs: string[], options: RestoreFilesOptions & { out: string }) => {
    const { restoreFiles } = await import('../restore/restore-files.js');
    const report = new FileReport();
    const results = await restoreFiles(inputs, options.out, {
      ...options,
      onNotice: report.print,
      onProgress: report.onProgress,
    });
    report.finish('Restored', results, options.out);
  });
