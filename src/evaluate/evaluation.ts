import type { Split } from '../corpus/catalogue.ts';
import type { TextRule } from '../text/arabic.ts';
import type { Difference } from './difference.ts';
import type { InkHarm } from './harm.ts';
import type { InkTable } from './ink-masks.ts';
import type { Table } from './tables.ts';

export interface Harm extends InkHarm {
  name: string;
  /** What it does to lines that have no damage: the change in CER, and the PSNR from the input. */
  cleanCer?: Difference;
  cleanPsnr?: number;
}

/** What `evaluate` finds, and `--json` prints. */
export interface Evaluation {
  split: Split;
  seed: number;
  reader: string;
  textRule: TextRule;
  /** Damaged variants of each line in the synthetic table. */
  variants: number;
  /** What a reader of the figures must know: leakage that could not be checked, a model scored by its own critic. */
  notes: string[];
  /** The adapted models that are scored on other pages of their own manuscript. */
  sameManuscript?: string[];
  real?: Table;
  synthetic?: Table;
  /** Pages with ink masks. */
  ink?: InkTable;
  harm: Harm[];
}
