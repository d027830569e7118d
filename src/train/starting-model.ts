import { isDeepStrictEqual } from 'node:util';
import { TarmimError } from '../base/errors.ts';
import { type Architecture, networkOf } from '../nets/architecture.ts';
import { initialWeights } from '../nets/layers.ts';
import { FORMAT_VERSION, type Model, manuscriptsSeenBy } from '../nets/model-file.ts';
import type { Critic } from './critic.ts';
import type { Planned } from './recipe.ts';

export function expectSameArchitecture(parent: Model, recipe: Pick<Planned, 'architecture'>): void {
  // The two looks share one body, so either may start the other.
  const bodyOf = (architecture: Architecture): Architecture =>
    architecture.kind === 'reading' ? { ...architecture, kind: 'compact' } : architecture;
  if (isDeepStrictEqual(bodyOf(parent.card.architecture), bodyOf(recipe.architecture))) return;
  const [expected, got] = [recipe, parent.card].map(({ architecture }) => JSON.stringify(architecture));
  throw new TarmimError(`init: expected the recipe's architecture ${expected}, got ${got}`);
}

/** The weights at step 0, with the card that every file of the run will carry. */
export function startingModel(recipe: Planned, own: string[], parent?: Model, critic?: Critic): Model {
  const { architecture, licence, seed } = recipe;
  const manuscripts = {
    own,
    parent: parent
      ? [
          ...new Set([
            ...manuscriptsSeenBy(parent.card),
            ...(parent.card.adapted ?? []).map(({ manuscript }) => manuscript),
          ]),
        ]
      : [],
    critics: critic?.card ? manuscriptsSeenBy(critic.card) : [],
  };
  return {
    weights: parent?.weights ?? initialWeights(networkOf(architecture).parameters, seed),
    card: {
      format: FORMAT_VERSION,
      architecture,
      licence,
      recipe,
      steps: parent?.card.steps ?? 0,
      manuscripts,
      recorded: [parent, critic].every((source) => !source || source.card?.recorded),
      critics: [...new Set([...(parent?.card.critics ?? []), ...(critic ? [critic.digest] : [])])],
    },
  };
}
