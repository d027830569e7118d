import { TarmimError } from '../base/errors.ts';
import { type Card, manuscriptsSeenBy } from '../nets/model-file.ts';

/**
 * Refuses a model that was trained on any of `manuscripts`, itself or through a parent or a critic.
 * Returns a note where the model has no record to check.
 */
export function refuseLeakage(
  role: string,
  card: Card | undefined,
  manuscripts: Iterable<string>,
  use: string,
): string | undefined {
  const seen = new Set(card && manuscriptsSeenBy(card));
  const leaked = [...new Set(manuscripts)].filter((manuscript) => seen.has(manuscript));
  if (leaked.length > 0) throw new TarmimError(`leakage: ${role} was trained on ${leaked.join(', ')}, ${use}`);
  return card?.recorded ? undefined : `${role} has no record of its training data, so leakage could not be checked`;
}
