export { TarmimError } from './base/errors.ts';
export { type RestoreFilesOptions, restoreFiles } from './book/restore-files.ts';
export { type DamagedFile, type DamageOptions, damage, damageFiles } from './damage/damage-files.ts';
export { DAMAGE_KINDS, type DamageKind, type DamageProfile } from './damage/profiles.ts';
export { type CalibrateOptions, type Calibration, calibrate } from './evaluate/calibrate.ts';
export type { Difference, Interval } from './evaluate/difference.ts';
export { type EvaluateOptions, evaluate } from './evaluate/evaluate.ts';
export type { Evaluation, Harm } from './evaluate/evaluation.ts';
export { formatEvaluation } from './evaluate/summary.ts';
export type { Row, Table } from './evaluate/tables.ts';
export type { FileResult, JobOptions } from './formats/file-job.ts';
export type { Card } from './nets/model-file.ts';
export { type ReadFilesOptions, type Reading, type ReadOptions, read, readFiles } from './readers/read-files.ts';
export { exportModel } from './restore/export-model.ts';
export type { Look } from './restore/looks.ts';
export type { LineReport, PageReport } from './restore/page-report.ts';
export {
  type ModelOptions,
  type Restored,
  type RestoreOneOptions,
  type RestoreOptions,
  Restorer,
  restore,
} from './restore/restorer.ts';
export type { TextRule } from './text/arabic.ts';
export { type Adaptation, type AdaptOptions, adapt } from './train/adapt/adapt.ts';
export type { TrainProgress } from './train/loop.ts';
export { type TrainOptions, type TrainResult, train } from './train/train.ts';
