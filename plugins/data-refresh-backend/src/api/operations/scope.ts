import {
  DEFAULT_NAMESPACE,
  parseEntityRef,
  RELATION_HAS_PART,
  RELATION_PARENT_OF,
  stringifyEntityRef,
  type Entity,
} from '@backstage/catalog-model';
import { InputError, NotFoundError } from '@backstage/errors';
import {
  DASHBOARD_RELATIONS,
  DASHBOARDS_ANNOTATION,
  quote,
} from 'backstage-plugin-data-refresh-common/internal';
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

/** The full refs of the owners in a filter. Text that is not a ref stays as it is, and so matches nothing. */
export function completeOwners(owners?: string[]): string[] | undefined {
  return owners?.map(owner => completeRef(owner, 'group') ?? owner);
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

export function targetsOf(
  { relations = [] }: Entity,
  types: readonly string[],
): string[] {
  return relations
    .filter(({ type }) => types.includes(type))
    .map(({ targetRef }) => targetRef.toLowerCase());
}

/** An entity, with a group's teams and a domain's systems at any depth, as far as the caller may read them. */
async function withSubdivisions(
  caller: Caller,
  root: Entity,
): Promise<Entity[]> {
  const found = [root];
  const asked = new Set([stringifyEntityRef(root)]);
  for (let level = [root]; level.length > 0;) {
    const refs = uniq(
      level.flatMap(each =>
        targetsOf(each, [RELATION_PARENT_OF, RELATION_HAS_PART]),
      ),
    ).filter(ref => /^(group|domain|system):/.test(ref) && !asked.has(ref));
    refs.forEach(ref => asked.add(ref));
    level = refs.length > 0 ? await caller.readEntities(refs) : [];
    found.push(...level);
  }
  return found;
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
  const [entity] = await caller.readEntities([entityRef]);
  if (!entity) {
    throw new NotFoundError(`There is no entity ${entityRef}.`);
  }

  const links = linksOf(entity);
  const refs = (await withSubdivisions(caller, entity)).flatMap(each => [
    stringifyEntityRef(each),
    ...linksOf(each),
    ...targetsOf(each, DASHBOARD_RELATIONS),
  ]);
  return { scope: new Set(refs.filter(ref => canSee(caller, ref))), links };
}
