import { expectRange } from '../base/errors.js';
import { type FileResult, type JobOptions, runFileJob } from '../formats/file-job.js';
import { findImages } from '../formats/image-files.js';
import { OutputFolder } from '../formats/output-folder.js';
import { planOutputs } from '../formats/output-plan.js';
import { ENDINGS } from '../formats/picture.js';
import { type ModelOptions, type RestoreOptions, Restorer } from './restorer.js';

const CHANGES = '.changes.png';

export type RestoreFilesOptions = ModelOptions & RestoreOptions & JobOptions;

/** Restores files and folders into `out`. A file that fails has an `error` in its result, and the others finish. */
export async function restoreFiles(
  inputs: readonly string[],
  out: string,
  options: RestoreFilesOptions = {},
): Promise<FileResult[]> {
  expectRange('strength', options.strength ?? 1, 0, 1);
  const endings = [...Object.values(ENDINGS), ...(options.changes ? [CHANGES] : [])];
  const plan = planOutputs(await findImages(inputs, out), out, endings);
  const restorer = await Restorer.load(options);
  options.onNotice?.(`Restoring with ${options.model ?? 'compact'} on ${restorer.engine}`);
  return runFileJob(
    plan,
    await OutputFolder.open(out, 'restore'),
    async (bytes) => {
      const { image, format, changes } = await restorer.restore(bytes, options);
      return { [ENDINGS[format]]: image, [CHANGES]: changes };
    },
    options,
  );
}
