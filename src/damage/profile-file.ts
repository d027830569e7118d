import { existsSync } from 'node:fs';
import { z } from 'zod';
import { naming, TarmimError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { DAMAGE_KINDS, type DamageProfile, PROFILES, type ProfileName } from './profiles.ts';

function range(low: number, high: number): z.ZodType<readonly [number, number]> {
  const end = z.number().min(low).max(high);
  return z.tuple([end, end]).refine(([from, to]) => from <= to, 'expected the lower end first');
}

const kindSchema = z.strictObject({
  weight: z.number().min(0),
  size: range(0.5, 500),
  strength: range(0.01, 2),
  throughout: z.number().min(0).max(1).optional(),
  shape: range(0.2, 10).optional(),
  colour: range(0, 1).optional(),
  edge: range(0.5, 100).optional(),
});

export const profileSchema = z
  .strictObject({ density: range(0, 20), kinds: z.partialRecord(z.enum(DAMAGE_KINDS), kindSchema) })
  .refine(
    ({ kinds }) => Object.values(kinds).some(({ weight }) => weight > 0),
    'expected a kind with a weight above 0',
  );

/** A shipped profile's name, or a JSON file as `calibrate` writes it. */
export async function loadProfile(name: string): Promise<DamageProfile> {
  if (Object.hasOwn(PROFILES, name)) return PROFILES[name as ProfileName];
  if (!existsSync(name))
    throw new TarmimError(`profile: expected a file or one of ${Object.keys(PROFILES).join(', ')}, got ${name}`);
  return naming(name, async () => {
    const parsed = profileSchema.safeParse(JSON.parse(await readText(name)));
    if (!parsed.success) throw new TarmimError(`the profile is not valid\n${z.prettifyError(parsed.error)}`);
    return parsed.data;
  });
}
