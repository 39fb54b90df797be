import {
  DEFAULT_NAMESPACE,
  parseEntityRef,
  stringifyEntityRef,
  type Entity,
} from '@backstage/catalog-model';
import { InputError, NotFoundError } from '@backstage/errors';
import {
  DASHBOARD_RELATIONS,
  DASHBOARDS_ANNOTATION,
  quote,
} from 'backstage-plugin-data-refresh-common';
import { uniq } from 'lodash';
import { canSee, type Caller } from '../access/Caller';
import type { Scope } from '../../verdict/board/BoardView';

/** A ref in full and in lower case, or undefined if the text is not a ref. */
export function completeRef(
  text: string,
  defaultKind: string,
  defaultNamespace: string = DEFAULT_NAMESPACE,
): string | undefined {
  try {
    return stringifyEntityRef(
      parseEntityRef(text.trim(), { defaultKind, defaultNamespace }),
    );
  } catch {
    return undefined;
  }
}

/** What an entity's annotation links to; malformed links as they were written. */
function linksOf({ metadata }: Entity): string[] {
  const words =
    metadata.annotations?.[DASHBOARDS_ANNOTATION]?.match(/[^,\s]+/g);
  return uniq(
    words?.map(
      word => completeRef(word, 'resource', metadata.namespace) ?? word,
    ),
  );
}

/** The dashboards that a caller may see, narrowed to an entity's if one is given. */
export async function resolveScope(
  caller: Caller,
  entityParameter: string | undefined,
): Promise<{ scope: Scope; links: string[] }> {
  if (entityParameter === undefined) {
    return { scope: caller.visible, links: [] };
  }

  const entityRef = completeRef(entityParameter, 'resource');
  if (!entityRef) {
    throw new InputError(
      `entity: ${quote(entityParameter)} is not an entity ref.`,
    );
  }
  const entity = await caller.readEntity(entityRef);
  if (!entity) {
    throw new NotFoundError(`There is no entity ${entityRef}.`);
  }

  const links = linksOf(entity);
  const related = (entity.relations ?? [])
    .filter(relation => DASHBOARD_RELATIONS.includes(relation.type))
    .map(relation => relation.targetRef.toLowerCase());
  const refs = uniq([entityRef, ...links, ...related]);
  return { scope: new Set(refs.filter(ref => canSee(caller, ref))), links };
}
