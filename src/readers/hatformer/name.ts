import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isBareRepository, isHubName } from '../../formats/hub.ts';

const PUBLISHED = 'hf:Archatext/hatformer-arams28k';

/** The repository or folder of the HATFormer that a name stands for, if it stands for one. */
export function hatformerNamed(name: string): string | undefined {
  if (name === 'hatformer') return PUBLISHED;
  const isRepository = isBareRepository(name) && !existsSync(dirname(name));
  return isHubName(name) || isRepository || existsSync(join(name, 'config.json')) ? name : undefined;
}
