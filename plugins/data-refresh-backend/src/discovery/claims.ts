import {
  ANNOTATION_LOCATION,
  stringifyEntityRef,
  type Entity,
} from '@backstage/catalog-model';
import {
  quote,
  unknownName,
} from 'backstage-plugin-data-refresh-common/internal';
import { isEqual, sortBy } from 'lodash';
import { itemKeyOf } from '../verdict/dashboards/DashboardRecord';
import { refOf, withoutSuffix } from './entities/names';
import { namesOf, type Projects } from './Project';
import type { Claim, ItemRecord } from './records';

type Claimable = Pick<ItemRecord, 'project' | 'itemId' | 'name' | 'claim'>;

/** What an entity's `spec.refresh.claims` holds, if it is text. */
export function claimsOf({ spec }: Entity): string | undefined {
  const { claims } = Object(spec?.refresh);
  return typeof claims === 'string' ? claims.trim() : undefined;
}

export function claimBy(entity: Entity): Claim {
  return {
    entityRef: stringifyEntityRef(entity),
    location: entity.metadata.annotations?.[ANNOTATION_LOCATION] ?? '',
  };
}

/** The item that a claim names, or why it cannot have it. */
function findClaimed<T extends Claimable>(
  projects: Projects,
  items: ReadonlyMap<string, T>,
  entity: Entity,
): T | string {
  const [, prefix, name] =
    /^(?:resource:)?([^:/]+)\/(.+)$/is.exec(claimsOf(entity)!) ?? [];
  if (!name) {
    return 'Expected a discovered entity, such as resource:shop/orders.';
  }
  const namespace = prefix.toLowerCase();
  const project = projects.valid.get(namespace);
  const claim = claimBy(entity);
  const ref = refOf(namespace, name.toLowerCase());
  const item =
    items.get(ref) ??
    items.get(itemKeyOf({ project: namespace, itemId: name })) ??
    // It had that ref before the item was found, which therefore got a suffix.
    (ref === claim.entityRef
      ? [...items].find(([key]) => withoutSuffix(key) === ref)?.[1]
      : undefined);

  if (projects.mistaken.has(namespace)) {
    return item && isEqual(item.claim, claim)
      ? item
      : `The config of project ${quote(namespace)} has a mistake, so it takes no new claims.`;
  }
  if (!project) {
    return unknownName('project', namespace, namesOf(projects));
  }
  if (!project.allows(claim.location)) {
    return `This entity comes from ${claim.location || 'no known location'}, which is not among the allowedLocations of project ${quote(namespace)}.`;
  }
  return (
    item ??
    `Project ${quote(namespace)} has not discovered ${quote(name)}, or leaves it out.`
  );
}

/**
 * The item that each claimant gets, or why it gets none. Of several that claim
 * one item, its holder keeps it.
 *
 * @param missing - Whether a holder is missing from the catalog, and keeps its claim meanwhile.
 */
export function decideClaims<T extends Claimable>(
  projects: Projects,
  items: T[],
  claimants: Entity[],
  missing: (claim: Claim) => boolean,
): Map<Entity, T | string> {
  const byName = new Map(
    items.flatMap(item => [
      [refOf(item.project, item.name!), item],
      [itemKeyOf(item), item],
    ]),
  );
  const wishes = claimants.map(entity => ({
    entity,
    entityRef: stringifyEntityRef(entity),
    wanted: findClaimed(projects, byName, entity),
  }));
  const taken = new Set(items.filter(({ claim }) => claim && missing(claim)));
  const decided = new Map<Entity, T | string>();
  for (const { entity, wanted } of sortBy(
    wishes,
    each =>
      typeof each.wanted === 'string' ||
      each.wanted.claim?.entityRef !== each.entityRef,
    'entityRef',
  )) {
    if (typeof wanted === 'string') {
      decided.set(entity, wanted);
    } else {
      // The holder goes unnamed, since this entity's readers may not be allowed to see it.
      decided.set(
        entity,
        taken.has(wanted) ? 'Another entity has claimed it already.' : wanted,
      );
      taken.add(wanted);
    }
  }
  return decided;
}
