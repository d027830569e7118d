import { setFlagsFromString } from 'node:v8';
import { Command, Option } from 'commander';
import type { RestoreFilesOptions } from '../book/restore-files.ts';
import { LOOKS } from '../restore/looks.ts';
import { deviceOption, numberFrom, threadsOption } from './options.ts';
import { FileReport } from './report-files.ts';

export const restoreCommand = new Command('restore')
  .description('restore lines, pages and books')
  .argument(
    '<INPUT...>',
    'images, ALTO or PAGE files, folders, PDFs, ZIP exports, or IIIF manifests (an address or a .json file)',
  )
  .requiredOption(
    '-o, --out <DIR|FILE.zip|FILE.pdf>',
    'a folder of results, an archive for eScriptorium, or a PDF to read',
  )
  .addOption(
    new Option('--look <LOOK>', 'faithful (default) changes only damage; reading makes an even copy').choices(LOOKS),
  )
  .option(
    '--model <NAME|FILE|TRAINING_DIR>',
    "the restorer; also compact-int8, FILE.pt or hf:owner/repo/file (default: the look's shipped one)",
  )
  .option('--strength <0..1>', 'how much of the change to apply (default: 1)', numberFrom(0, 1))
  .option('--fill', 'draw ink where the writing is lost, as conjecture (default)')
  .option('--no-fill', 'only remove stains and strengthen ink that can be seen')
  .option('--pages <LIST>', 'only these pages of the inputs, such as 1-5 or 2,7-9')
  .addOption(new Option('--as <KIND>', 'what the images are (default: told from each)').choices(['lines', 'pages']))
  .option('--line-height <PIXELS>', 'the height of a line (default: from the XML, or estimated)', numberFrom(8, 20_000))
  .option(
    '--changes',
    'also write <stem>.changes.png: ink added in blue, marks removed in orange, conjecture in magenta',
  )
  .option('--crops', 'also write each line, and its .gt.txt, into <stem>.lines/')
  .option('--again', 'restore a file even if it says that it is a restoration')
  .option('--shard <I/N>', 'do only the Ith of N shares of the pages; shards may share one output folder')
  .addOption(deviceOption())
  .addOption(threadsOption())
  .action(async (inputs: string[], options: RestoreFilesOptions & { out: string }) => {
    const { restoreFiles } = await import('../book/restore-files.ts');
    // Keeps the young heap small, as a crew's helpers do. The library leaves its caller's heap alone.
    setFlagsFromString('--semi-space-growth-factor=1');
    const report = new FileReport();
    const results = await restoreFiles(inputs, options.out, {
      ...options,
      onNotice: report.print,
      onProgress: report.onProgress,
    });
    report.finish('Restored', results, options.out);
  });
