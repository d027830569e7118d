import { Command } from 'commander';
import type { ReadFilesOptions } from '../readers/read-files.ts';
import { deviceOption, readerOption, threadsOption } from './options.ts';
import { FileReport } from './report-files.ts';

export const readCommand = new Command('read')
  .description('read line images, in logical order')
  .argument('<INPUT...>', 'image files or folders')
  .option(
    '-o, --out <DIR>',
    'write DIR/<stem>.txt; without it, print the text (after a file name and a tab, if there are several)',
  )
  .addOption(readerOption())
  .addOption(deviceOption())
  .addOption(threadsOption())
  .action(async (inputs: string[], options: ReadFilesOptions) => {
    const { readFiles } = await import('../readers/read-files.ts');
    const report = new FileReport();
    const readings = await readFiles(inputs, {
      ...options,
      onProgress(reading, done, total) {
        if (options.out !== undefined || reading.error) report.onProgress(reading, done, total);
        else console.log(total > 1 ? `${reading.input}\t${reading.text}` : reading.text);
      },
    });
    report.finish('Read', readings, options.out);
  });
