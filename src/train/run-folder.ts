import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { naming, TarmimError } from '../base/errors.ts';
import { readText, writeAtomically } from '../base/files.ts';
import { named, type Weights } from '../engine/ops.ts';
import { encodePng } from '../formats/picture.ts';
import { decodeSafetensors } from '../formats/safetensors.ts';
import type { Raster } from '../image/raster.ts';
import { FORMAT_VERSION, MODEL_FILE, type Model, saveModel } from '../nets/model-file.ts';
import { lossCurve } from './loss-curve.ts';
import type { Recipe } from './recipe.ts';

/** The options that name files, which `--resume` remembers. */
export interface RunInputs {
  init?: string;
  critic?: string;
  sentences?: string;
  fonts?: string;
}

/** What a run was started with. */
export interface RunRecord {
  recipe: Recipe;
  inputs: RunInputs;
  /** Of the data, the starting model and the critic. */
  fingerprints: Record<string, string | undefined>;
}

export interface History {
  /** One for each step taken. */
  losses: number[];
  validations: { step: number; score: number; figures: Record<string, number> }[];
  /** Seconds spent in steps, and the part of that spent waiting for data. */
  seconds: number;
  waitingSeconds: number;
}

export interface Checkpoint {
  /** The weights, and the optimizer's state. */
  tensors: Weights;
  history: History;
}

const FILES = {
  record: 'run.json',
  checkpoint: 'checkpoint.safetensors',
  best: MODEL_FILE,
  last: 'last.safetensors',
  history: 'history.json',
  curve: 'loss.svg',
  samples: 'samples.png',
  pixels: '.pixels',
};

/** The files of a training run. Each is written whole or not at all. */
export class RunFolder {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  path(file: keyof typeof FILES): string {
    return join(this.folder, FILES[file]);
  }

  /** The record of the run to go on with, if there is one. Without `resume`, nothing there may be replaced. */
  async open(resume: boolean): Promise<RunRecord | undefined> {
    const path = this.path('record');
    if (resume && existsSync(path)) return naming(path, async () => JSON.parse(await readText(path)));
    const taken = Object.values(FILES).find((name) => name !== FILES.pixels && existsSync(join(this.folder, name)));
    if (!taken) return undefined;
    const remedy = existsSync(path) ? 'add --resume to go on with that run, or ' : '';
    throw new TarmimError(`${this.folder} already holds ${taken}: ${remedy}choose another folder`);
  }

  saveRecord(record: RunRecord): Promise<void> {
    return writeAtomically(
      this.path('record'),
      `${JSON.stringify({ format: FORMAT_VERSION, ...record }, null, 2)}\n`,
      true,
    );
  }

  async loadCheckpoint(): Promise<Checkpoint | undefined> {
    const path = this.path('checkpoint');
    if (!existsSync(path)) return undefined;
    const { tensors, metadata } = await naming(path, async () => decodeSafetensors(await readFile(path)));
    return { tensors, history: { ...JSON.parse(metadata.history), losses: [...named(tensors, 'losses').data] } };
  }

  /** A checkpoint is also a model: `--model` and `--init` take it. */
  async saveCheckpoint({ card, weights }: Model, optimizer: Weights, history: History, steps: number): Promise<void> {
    const { losses, ...rest } = history;
    const tensors = new Map([...weights, ...optimizer]).set('losses', {
      data: Float32Array.from(losses),
      shape: [losses.length],
    });
    await saveModel(this.path('checkpoint'), { card, weights: tensors }, { history: JSON.stringify(rest) });
    await writeAtomically(this.path('history'), `${JSON.stringify({ step: losses.length, ...rest }, null, 2)}\n`);
    await writeAtomically(this.path('curve'), lossCurve(losses, steps));
  }

  async saveSamples(picture: Raster): Promise<void> {
    await writeAtomically(this.path('samples'), await encodePng(picture));
  }
}
