import { createHash } from 'node:crypto';
import {
  ANNOTATION_LOCATION,
  DEFAULT_NAMESPACE,
  RELATION_OWNED_BY,
  stringifyEntityRef,
  type Entity,
} from '@backstage/catalog-model';
import {
  createDefinitionParser,
  durationToMillis,
  formatDuration,
  quote,
  unknownName,
  type DashboardState,
  type Definition,
  type Problem,
} from 'backstage-plugin-data-refresh-common';
import { memoize } from 'lodash';
import type { Context } from '../Context';
import type { DashboardRecord } from './DashboardRecord';

/** An entity's `spec.refresh`, judged against this portal's config. */
export interface Declaration {
  record: Omit<DashboardRecord, 'id'>;
  state: DashboardState;
  /** Absent if it is invalid, and `record.problems` then says why. */
  definition?: Definition;
}

export function hashOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('base64url');
}

function problemsWithConfig(
  { sources, settings }: Context,
  { source: name, timeout }: Partial<Definition>,
  location: string,
): Problem[] {
  const problems: Problem[] = [];
  const source = name === undefined ? undefined : sources.get(name);
  if (name !== undefined && !source?.allows(location)) {
    problems.push({
      path: 'spec.refresh.source',
      message: source
        ? `This entity comes from ${location || 'no known location'}, which is not among the allowedLocations of source ${quote(name)}.`
        : unknownName('source', name, [...sources.keys()]),
    });
  }
  if (timeout && durationToMillis(timeout) > settings.timeout) {
    problems.push({
      path: 'spec.refresh.timeout',
      message: `Must be at most ${formatDuration(settings.timeout)}, this portal's limit.`,
    });
  }
  return problems;
}

/** Control characters have no place in a label, and PostgreSQL refuses one of them. */
function label(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ').trim();
}

/** Makes the function that reads an entity that has a `spec.refresh`. */
export function createDeclarationReader(
  context: Context,
): (entity: Entity) => Declaration {
  const { timezone } = context.settings;
  const parserOf = memoize((namespace: string) =>
    createDefinitionParser({ namespace, timezone }),
  );

  return entity => {
    const { name, namespace = DEFAULT_NAMESPACE, ...meta } = entity.metadata;
    const title = label(meta.title ?? '') || name;
    const location = meta.annotations?.[ANNOTATION_LOCATION] ?? '';
    const owner = entity.relations?.find(r => r.type === RELATION_OWNED_BY);

    const parsed = parserOf(namespace.toLowerCase())(entity.spec?.refresh);
    const keys = parsed.definition;
    const problems = [
      ...(parsed.valid ? [] : parsed.problems),
      ...problemsWithConfig(context, keys, location),
    ];

    const record = {
      entityRef: stringifyEntityRef(entity),
      name,
      title,
      searchKey: `${title}\n${name}`.toLowerCase(),
      owner: owner?.targetRef.toLowerCase() ?? null,
      source: keys.source ? label(keys.source) : null,
      location,
      links: (meta.links ?? []).map(link => ({
        url: link.url,
        title: link.title,
      })),
      readers: keys.readers ?? [],
      operators: keys.operators ?? [],
      problems,
      timeout: keys.timeout ? durationToMillis(keys.timeout) : null,
    };
    return {
      record: { ...record, hash: hashOf([record, keys]) },
      state: keys.state ?? 'active',
      definition:
        parsed.valid && problems.length === 0 ? parsed.definition : undefined,
    };
  };
}
