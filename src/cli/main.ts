#!/usr/bin/env node
import { enableCompileCache } from 'node:module';
import { Command } from 'commander';
import { TarmimError } from '../base/errors.ts';
import { cachePath, VERSION } from '../base/files.ts';
import { adaptCommand } from './adapt.ts';
import { calibrateCommand } from './calibrate.ts';
import { damageCommand } from './damage.ts';
import { evalCommand } from './eval.ts';
import { exportCommand } from './export.ts';
import { readCommand } from './read.ts';
import { restoreCommand } from './restore.ts';
import { serveCommand } from './serve.ts';
import { trainCommand } from './train.ts';

enableCompileCache(cachePath('compiled'));

// Each command imports its part of the library when it runs, so that none pays for another's start-up.
const program = new Command('tarmim').description('Makes damaged Arabic manuscripts readable.').version(VERSION);
for (const command of [
  restoreCommand,
  serveCommand,
  readCommand,
  damageCommand,
  evalCommand,
  calibrateCommand,
  trainCommand,
  adaptCommand,
  exportCommand,
])
  program.addCommand(command);

try {
  await program.parseAsync();
} catch (error) {
  // What the user or the file system got wrong needs no stack trace; anything else is our fault and keeps its own.
  if (!(error instanceof TarmimError || (error instanceof Error && 'syscall' in error))) throw error;
  console.error(`tarmim: ${error.message}`);
  process.exitCode = 1;
}
