export { TarmimError } from './base/errors.js';
export { type RestoreFilesOptions, restoreFiles } from './book/restore-files.js';
export { type DamagedFile, type DamageOptions, damage, damageFiles } from './damage/damage-files.js';
export { DAMAGE_KINDS, type DamageKind, type DamageProfile } from './damage/profiles.js';
export { type CalibrateOptions, type Calibration, calibrate } from './evaluate/calibrate.js';
export type { Difference, Interval } from './evaluate/difference.js';
export { type EvaluateOptions, evaluate } from './evaluate/evaluate.js';
export type { Evaluation, Harm } from './evaluate/evaluation.js';
export { formatEvaluation } from './evaluate/summary.js';
export type { Row, Table } from './evaluate/tables.js';
export type { FileResult, JobOptions } from './formats/file-job.js';
export type { Card } from './nets/model-file.js';
export { type ReadFilesOptions, type Reading, type ReadOptions, read, readFiles } from './readers/read-files.js';
export { exportModel } from './restore/export-model.js';
export type { Look } from './restore/looks.js';
export type { LineReport, PageReport } from './restore/page-report.js';
export {
  type ModelOptions,
  type Restored,
  type RestoreOneOptions,
  type RestoreOptions,
  Restorer,
  restore,
} from './restore/restorer.js';
export type { TextRule } from './text/arabic.js';
export { type Adaptation, type AdaptOptions, adapt } from './train/adapt/adapt.js';
export type { TrainProgress } from './train/loop.js';
export { type TrainOptions, type TrainResult, train } from './train/train.js';
