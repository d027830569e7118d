import { Command } from 'commander';
import { DAMAGE_KINDS, type DamageKind, MAX_SEVERITY } from '../damage/profiles.ts';
import { integerFrom, numberFrom } from './options.ts';
import { FileReport } from './report-files.ts';

interface Flags {
  out: string;
  seed?: number;
  profile?: string;
  kinds?: string[];
  severity?: number;
  masks?: boolean;
}

/** Takes `tears` for `tear`, and `Worm_holes` for `worm-holes`. An unknown name is left for the library to refuse. */
function kindNamed(name: string): DamageKind {
  const bare = (text: string): string => text.toLowerCase().replace(/[^a-z]|s$/g, '');
  return DAMAGE_KINDS.find((kind) => bare(kind) === bare(name)) ?? (name as DamageKind);
}

export const damageCommand = new Command('damage')
  .description('add synthetic damage to line images')
  .argument('<INPUT...>', 'image files or folders')
  .requiredOption('-o, --out <DIR>', 'where the results go')
  .option('--seed <N>', 'the same seed gives the same bytes (default: 0)', integerFrom(0))
  .option('--profile <NAME|FILE>', 'benchmark (default), varied, calibrated, or a file from calibrate')
  .option('--kinds <KIND...>', `some of ${DAMAGE_KINDS.join(', ')} (default: all that the profile has)`)
  .option(
    '--severity <NUMBER>',
    "scales the number of marks; 1, the default, is the profile's own",
    numberFrom(0, MAX_SEVERITY),
  )
  .option('--masks', 'also write <stem>.altered.png and <stem>.lost.png')
  .action(async (inputs: string[], options: Flags) => {
    const { damageFiles } = await import('../damage/damage-files.ts');
    const report = new FileReport();
    const kinds = options.kinds
      ?.flatMap((list) => list.split(','))
      .filter(Boolean)
      .map(kindNamed);
    report.finish(
      'Damaged',
      await damageFiles(inputs, options.out, { ...options, kinds, onProgress: report.onProgress }),
      options.out,
    );
  });
