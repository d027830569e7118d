import { Command } from 'commander';
import type { TrainOptions } from '../train/train.ts';
import { deviceOption, integerFrom, threadsOption } from './options.ts';
import { ProgressLine } from './progress.ts';

export const trainCommand = new Command('train')
  .description('train a restorer or a reader (needs libtorch and a C++ compiler)')
  .argument('<DATA...>', 'folders of pages or lines')
  .requiredOption('-o, --out <DIR>', 'the run folder')
  .option(
    '--recipe <NAME|FILE>',
    'compact (default), compact-pixels, compact-start, reading, reader, critic, unimodal, recaware, or a JSON file',
  )
  .option('--profile <NAME|FILE>', "a damage profile, such as calibrate writes, in place of the recipe's")
  .option('--steps <N>', "steps, in place of the recipe's", integerFrom(1))
  .option('--seed <N>', "the seed, in place of the recipe's", integerFrom(0))
  .option('--resume', 'go on with the run in DIR')
  .option('--init <MODEL>', "start from this model's weights")
  .option('--critic <MODEL>', "the frozen reader that gives gradients, in place of the recipe's")
  .option('--sentences <FILE>', 'sentences to render lines from (default: the train transcriptions)')
  .option('--fonts <DIR>', 'fonts to render them in (default: the one that ships)')
  .addOption(deviceOption())
  .addOption(threadsOption())
  .option('--workers <N>', 'threads that make the damage', integerFrom(1))
  .action(async (data: string[], options: TrainOptions & { out: string }) => {
    const { train } = await import('../train/train.ts');
    const line = new ProgressLine();
    const { model } = await train(data, options.out, {
      ...options,
      onNotice: line.print,
      onProgress: (progress) => line.showTraining(progress),
    });
    line.print(`The best model is ${model}`);
  });
