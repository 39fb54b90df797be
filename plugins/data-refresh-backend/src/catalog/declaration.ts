import {
  ANNOTATION_LOCATION,
  DEFAULT_NAMESPACE,
  RELATION_DEPENDS_ON,
  RELATION_OWNED_BY,
  stringifyEntityRef,
  type Entity,
} from '@backstage/catalog-model';
import {
  checkOfTable,
  createDefinitionParser,
  durationToMillis,
  ITEM_TYPES,
  type Check,
  type DashboardState,
  type Definition,
  type Problem,
} from 'backstage-plugin-data-refresh-common/internal';
import { memoize, union } from 'lodash';
import { hashOf } from '../platform/hashOf';
import type { DeclaredRecord } from '../verdict/dashboards/DashboardRecord';
import type { CatalogContext } from './CatalogContext';
import type { Placement } from './Placement';
import { overridableOf } from './overrides';
import { parseTarget, problemsWithConfig } from './problemsWithConfig';

/** An entity's `spec.refresh`, judged against this portal's config. */
export interface Declaration {
  record: DeclaredRecord;
  state: DashboardState;
  /** Its checks include those of its `tables`. Absent if it is invalid, and `record.problems` then says why. */
  definition?: Definition;
}

/** The fields that a declaration's hash leaves out, since a change to them alone does not count as an edit. */
export const TRAITS = [
  'type',
  'tags',
  'project',
  'itemId',
  'projectOwner',
  'claimed',
] as const;

export function ownerOf({ relations }: Entity): string | undefined {
  return relations?.find(each => each.type === RELATION_OWNED_BY)?.targetRef;
}

export function dependsOn(entity: Entity): string[] {
  return (entity.relations ?? [])
    .filter(relation => relation.type === RELATION_DEPENDS_ON)
    .map(relation => relation.targetRef.toLowerCase());
}

/** The same declaration, made invalid by something outside it. */
export function withProblem(
  { record, state }: Declaration,
  problem: Problem,
): Declaration {
  const hash = hashOf([record.hash, problem]);
  return {
    record: { ...record, problems: [problem], overridable: null, hash },
    state,
  };
}

/** Control characters have no place in a label, and PostgreSQL refuses one of them. */
function label(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ').trim();
}

/** The project that has set an entity's `tables`, unless a claim has its own. */
function projectOfTables({ entity, item }: Placement): Check['project'] {
  const isWritten = item?.claimed && Object(entity.spec?.refresh).tables;
  return item && !isWritten
    ? { name: item.project, scansPerDay: item.scansPerDay }
    : undefined;
}

/** Nobody chose a project's tables one by one, so one that cannot be read only warns. */
function checksOfTables(
  { tables = [], monitors }: Partial<Definition>,
  project: Check['project'],
): Check[] {
  return (monitors === 'off' ? [] : tables).map(table => ({
    ...checkOfTable(table),
    ...(project && { project, severity: 'warn' }),
  }));
}

/** Makes the function that reads an entity that has a `spec.refresh`. */
export function createDeclarationReader(
  context: CatalogContext,
): (placement: Placement) => Declaration {
  const { timezone } = context.settings;
  const parserOf = memoize((namespace: string) =>
    createDefinitionParser({ namespace, timezone }),
  );

  // What a location may use decides which earlier data it may serve.
  const sourcesOpenTo = memoize((location: string) =>
    [...context.sources.values()].flatMap(source =>
      source.allows(location) ? source.name : [],
    ),
  );

  return ({ entity, item, problem }) => {
    const { name, namespace = DEFAULT_NAMESPACE, ...own } = entity.metadata;
    const claimed = item?.claimed;
    const meta = { ...claimed?.metadata, ...own };
    const title = label(meta.title ?? '') || name;
    const location = meta.annotations?.[ANNOTATION_LOCATION] ?? '';

    const parsed = parserOf(namespace.toLowerCase())(
      entity.spec?.refresh,
      entity.spec,
      claimed?.spec?.refresh,
    );
    const keys = parsed.definition;
    const tableChecks = checksOfTables(keys, projectOfTables({ entity, item }));
    const problems = [
      ...(problem ? [problem] : []),
      ...(parsed.valid ? [] : parsed.problems),
      ...problemsWithConfig(context, keys, location, {
        discovered: !!item,
        tableChecks,
      }),
    ];

    // As its type reads it, so that two spellings of one target are polled once.
    const target = parseTarget(context.sources, keys).value;
    const definition =
      parsed.valid && problems.length === 0
        ? {
            ...parsed.definition,
            target,
            checks: [...parsed.definition.checks, ...tableChecks],
          }
        : undefined;
    const record = {
      entityRef: stringifyEntityRef(entity),
      name,
      title,
      searchKey: `${title}\n${name}`.toLowerCase(),
      owner: ownerOf(entity)?.toLowerCase() ?? null,
      source: keys.source ? label(keys.source) : null,
      target: definition?.target ?? null,
      location,
      links: (meta.links ?? []).map(link => ({
        url: link.url,
        title: link.title,
      })),
      readers: union(keys.readers, Object(claimed?.spec?.refresh).readers),
      operators: keys.operators ?? [],
      problems,
      defaultFilter: keys.window ? label(keys.window) : null,
      alerts: keys.alerts ?? {},
      overridable: definition ? overridableOf(definition) : null,
      provenance: keys.provenance ?? [],
      timeout: keys.timeout ? durationToMillis(keys.timeout) : null,
    };
    const traits = {
      project: item?.project ?? null,
      itemId: item?.itemId ?? null,
      projectOwner: item?.projectOwner ?? null,
      claimed: !!claimed,
      type:
        ITEM_TYPES.find(type => type === (claimed ?? entity).spec?.type) ??
        'dashboard',
      tags: union(claimed?.metadata.tags, own.tags),
    };
    return {
      record: {
        ...record,
        ...traits,
        monitors: keys.monitors ?? null,
        tier: keys.tier ?? null,
        runbook: keys.runbook ?? null,
        objective: keys.objective ?? null,
        hash: hashOf([record, keys, sourcesOpenTo(location), ...tableChecks]),
      },
      state: keys.state ?? 'active',
      definition,
    };
  };
}
