import {
  ANNOTATION_LOCATION,
  ANNOTATION_ORIGIN_LOCATION,
  type Entity,
} from '@backstage/catalog-model';
import type { JsonObject } from '@backstage/types';
import {
  PUSH,
  type Schedule,
  type Tier,
} from 'backstage-plugin-data-refresh-common/internal';
import type { DiscoveredItem } from 'backstage-plugin-data-refresh-node';
import { compact, truncate, union, uniq } from 'lodash';
import { hashOf } from '../../platform/hashOf';
import { locationOf, type Project } from '../Project';
import { toTag } from './names';
import { watchedTablesOf } from './watchedTables';

/** The item's id in its tool. */
export const ID_ANNOTATION = 'data-refresh/id';
/** The hash of the rest of the entity, which shows when the catalog has caught up. */
export const REVISION_ANNOTATION = 'data-refresh/revision';

const MAX_TAGS = 50;
const MAX_LINKS = 20;

export type ItemEntity = Entity & {
  spec: { owner: string; dependsOn: string[] };
};

/** What has been worked out for an item. */
export interface Particulars {
  name: string;
  owner: string;
  dependsOn: string[];
  paused: boolean;
  /** The tier that the project's config gives it. */
  tier?: Tier;
}

export type ScheduleReader = (input: unknown) => Schedule | undefined;

/** Text that the catalog and its database accept. Undefined if it is blank. */
function clean(text: string | undefined, length: number): string | undefined {
  const printable = text?.toWellFormed().replace(/[^\P{Cc}\n\t]|\uFFFD/gu, '');
  return truncate(printable?.trim(), { length }) || undefined;
}

/** A value of the item's own as text, which the catalog cannot take for a placeholder. The definition's parser judges it. */
function plain(value: unknown): string | undefined {
  return clean(
    typeof value === 'string' ? value : JSON.stringify(value ?? undefined),
    2000,
  );
}

/**
 * A schedule of the item's own is never passed on as it came, since the
 * catalog would fetch whatever a `$text` in it names. One that cannot be read
 * is passed on as text, which makes the definition invalid.
 */
function scheduleOf(
  { schedule, schedules }: Project,
  item: DiscoveredItem,
  readSchedule: ScheduleReader,
): Schedule | string | undefined {
  const { kind } = item.refresh;
  if (kind !== 'live' && (item.schedule ?? null) !== null) {
    return (
      readSchedule(item.schedule) ?? clean(JSON.stringify(item.schedule), 200)
    );
  }
  if (kind === 'live' || kind === 'static') {
    return undefined;
  }
  const tags = new Set(item.tags?.map(toTag));
  const tag = Object.keys(schedules).find(each => tags.has(toTag(each)));
  const fallback = kind === 'reported' ? schedule : undefined;
  return tag ? schedules[tag] : fallback;
}

function refreshOf(
  project: Project,
  { refresh }: DiscoveredItem,
  schedule: ReturnType<typeof scheduleOf>,
): object {
  if (refresh.kind === 'watched') {
    return { source: project.source, target: refresh.target, schedule };
  }
  return schedule || refresh.kind === 'reported'
    ? { source: PUSH, schedule }
    : { source: PUSH, deadline: refresh.kind === 'live' ? 'upstream' : 'none' };
}

/** The entity of an item. No text of the tool's reaches a key that is run, or that gives a right to read. */
export function toEntity(
  project: Project,
  item: DiscoveredItem,
  { name, owner, dependsOn, paused, tier }: Particulars,
  readSchedule: ScheduleReader,
): ItemEntity {
  const location = locationOf(project.name);
  const annotations = {
    [ANNOTATION_LOCATION]: location,
    [ANNOTATION_ORIGIN_LOCATION]: location,
    [ID_ANNOTATION]: item.id,
  };
  const metadata = {
    name,
    namespace: project.name,
    title: clean(item.title, 200) ?? clean(item.name, 200),
    description: clean(item.description, 2000),
    tags: uniq(compact(item.tags?.map(toTag))).slice(0, MAX_TAGS),
    links: (item.links ?? [])
      .flatMap(link => {
        const url = URL.parse(link.url);
        return url && /^https?:$/.test(url.protocol)
          ? { url: url.href, title: clean(link.title, 200) }
          : [];
      })
      .slice(0, MAX_LINKS),
  };
  const refresh = {
    ...refreshOf(project, item, scheduleOf(project, item, readSchedule)),
    tables: watchedTablesOf(project, item),
    state: paused ? 'paused' : undefined,
    readers: union([project.owner], project.readers),
    alerts: project.alerts,
    tier: plain(item.tier) ?? tier,
    runbook: plain(item.runbook) ?? project.runbook,
    objective: plain(item.objective) ?? project.objective,
  } as JsonObject;
  const spec = { type: item.type, owner, dependsOn, refresh };
  const revision = hashOf([item.id, metadata, spec]);
  return {
    apiVersion: 'backstage.io/v1alpha1',
    kind: 'Resource',
    metadata: {
      ...metadata,
      annotations: { ...annotations, [REVISION_ANNOTATION]: revision },
    },
    spec,
  };
}

export function revisionOf({ metadata }: Entity): string | null {
  return metadata.annotations?.[REVISION_ANNOTATION] ?? null;
}
