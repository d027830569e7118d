#!/usr/bin/env node
import { Command } from 'commander';
import { TarmimError } from '../base/errors.js';
import { VERSION } from '../base/files.js';
import { adaptCommand } from './adapt.js';
import { calibrateCommand } from './calibrate.js';
import { damageCommand } from './damage.js';
import { evalCommand } from './eval.js';
import { exportCommand } from './export.js';
import { readCommand } from './read.js';
import { restoreCommand } from './restore.js';
import { serveCommand } from './serve.js';
import { trainCommand } from './train.js';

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
