import { Command } from 'commander';
import type { AdaptOptions } from '../train/adapt/adapt.ts';
import { deviceOption, integerFrom, numberFrom, threadsOption } from './options.ts';
import { ProgressLine } from './progress.ts';

export const adaptCommand = new Command('adapt')
  .description("fine-tune the shipped model on one codex's own sound lines (needs libtorch and a C++ compiler)")
  .argument('<BOOK...>', 'its pages or lines, as for restore, with or without transcriptions')
  .requiredOption('-o, --out <MODEL>', 'a .safetensors file or a folder, to give to restore --model')
  .option('--minutes <N>', 'about how long it may take (default: 10)', numberFrom(0.1, 10_000))
  .option('--steps <N>', 'an exact number of steps, in place of a time', integerFrom(1))
  .option('--seed <N>', 'for the pages that are set aside, and the damage (default: 0)', integerFrom(0))
  .addOption(deviceOption())
  .addOption(threadsOption())
  .action(async (book: string[], options: AdaptOptions & { out: string }) => {
    const [{ adapt }, { formatEvaluation }] = await Promise.all([
      import('../train/adapt/adapt.ts'),
      import('../evaluate/summary.ts'),
    ]);
    const line = new ProgressLine();
    const { model, reason, evaluation, pages } = await adapt(book, options.out, {
      ...options,
      onNotice: line.print,
      onProgress: (progress) => line.showTraining(progress),
    });
    console.log(`Set aside: ${pages.setAside.join(', ')}\n${formatEvaluation(evaluation)}\n`);
    console.log(
      reason
        ? `The adapted model did not win: ${reason}. ${model} is the shipped model.`
        : `The adapted model won, and is ${model}`,
    );
  });
