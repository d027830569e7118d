import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { z } from 'zod';
import { naming, TarmimError } from '../base/errors.ts';
import { readText, writeAtomically } from '../base/files.ts';
import type { Point } from '../image/polygon.ts';
import { LOOKS } from '../restore/looks.ts';
import { workingPath } from './records.ts';

const polygon = z
  .array(z.tuple([z.number(), z.number()]))
  .min(3)
  .max(20_000);

/** What a scholar has decided of one page. A rejected line keeps its outline, so that it holds if the lines are found anew. */
export const decisionsSchema = z.object({
  accepted: z.array(z.string()).max(20_000).default([]),
  rejected: z
    .array(z.object({ id: z.string(), polygon }))
    .max(20_000)
    .default([]),
  zones: z.array(polygon).max(1000).default([]),
});

/** What has been chosen for the whole folder. A command's own options come before these. */
export const settingsSchema = z.object({
  look: z.enum(LOOKS).optional(),
  strength: z.number().min(0).max(1).optional(),
  fill: z.boolean().optional(),
});

export type Decisions = z.infer<typeof decisionsSchema>;
export type Settings = z.infer<typeof settingsSchema>;

/** A file that cannot be read is an error: to go on without it would undo a decision in silence. */
async function read<T>(folder: string, name: string, schema: z.ZodType<T>): Promise<T> {
  const path = workingPath(folder, 'decisions', `${name}.json`);
  if (!existsSync(path)) return schema.parse({});
  return naming(path, async () => {
    const parsed = schema.safeParse(JSON.parse(await readText(path)));
    if (!parsed.success) throw new TarmimError(z.prettifyError(parsed.error));
    return parsed.data;
  });
}

async function save(folder: string, name: string, value: object): Promise<void> {
  await mkdir(workingPath(folder, 'decisions'), { recursive: true });
  await writeAtomically(
    workingPath(folder, 'decisions', `${name}.json`),
    JSON.stringify({ format: 1, ...value }),
    true,
  );
}

export function readDecisions(folder: string, id: string): Promise<Decisions> {
  return read(folder, id, decisionsSchema);
}

export function saveDecisions(folder: string, id: string, decisions: Decisions): Promise<void> {
  return save(folder, id, decisions);
}

export function readSettings(folder: string): Promise<Settings> {
  return read(folder, 'settings', settingsSchema);
}

export function saveSettings(folder: string, settings: Settings): Promise<void> {
  return save(folder, 'settings', settings);
}

export function untouchedBy({ rejected, zones }: Decisions): Point[][] {
  return [...rejected.map(({ polygon }) => polygon), ...zones];
}
