import type { AuthService } from '@backstage/backend-plugin-api';
import {
  ANNOTATION_LOCATION,
  stringifyEntityRef,
  type Entity,
} from '@backstage/catalog-model';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import type { Knex } from 'knex';
import { keyBy, map, mapValues, snakeCase, sortBy } from 'lodash';
import { findIncidentPage } from '../../alerting/incidents/findIncidents';
import { ownerOf } from '../../catalog/declaration';
import type { Context } from '../../platform/Context';
import type { Range } from '../../platform/database/clauses';
import { toIso } from '../../platform/time';
import { findHistory } from '../../refresh/runs/findRuns';
import type { Board } from '../../verdict/board/Board';
import type { Assessed } from '../../verdict/board/BoardView';
import { findDashboards } from '../../verdict/dashboards/DashboardRecord';
import { findIntervalPage } from '../../verdict/history/intervals';
import { recordHistory } from '../../verdict/history/recordHistory';

const PAGE_SIZE = 2000;

export interface Portal extends Context {
  board: Board;
  auth: AuthService;
  catalog: CatalogService;
}

/** One table of the `self` source. */
interface SelfTable {
  columns: { name: string; type: string }[];
  pages(portal: Portal): AsyncIterable<object[]>;
}

/** Each column is DuckDB's name for its type, and the way to read it from an item. */
function tableOf<T>(
  read: (portal: Portal) => AsyncIterable<T[]>,
  columns: Record<string, [string, (item: T) => unknown]>,
): SelfTable {
  return {
    columns: map(columns, ([type], name) => ({ name, type })),
    async *pages(portal) {
      for await (const page of read(portal)) {
        yield page.map(item => mapValues(columns, ([, of]) => of(item)));
      }
    },
  };
}

async function* readEntities({
  auth,
  catalog,
}: Portal): AsyncIterable<Entity[]> {
  const credentials = await auth.getOwnServiceCredentials();
  yield* catalog.streamEntities({}, { credentials });
}

const entities = tableOf(readEntities, {
  entity_ref: ['text', stringifyEntityRef],
  kind: ['text', each => each.kind],
  namespace: ['text', each => each.metadata.namespace],
  name: ['text', each => each.metadata.name],
  title: ['text', each => each.metadata.title],
  description: ['text', each => each.metadata.description],
  type: ['text', each => each.spec?.type],
  lifecycle: ['text', each => each.spec?.lifecycle],
  owner: ['text', ownerOf],
  tags: ['text[]', each => each.metadata.tags ?? []],
  location: ['text', each => each.metadata.annotations?.[ANNOTATION_LOCATION]],
  labels: ['json', each => each.metadata.labels],
  annotations: ['json', each => each.metadata.annotations],
  spec: ['json', each => each.spec],
  relations: ['json', each => each.relations],
});

async function* readDashboards({ board }: Portal): AsyncIterable<Assessed[]> {
  yield sortBy((await board.read()).in('all'), each => each.dashboard.id);
}

const dashboards = tableOf(readDashboards, {
  entity_ref: ['text', each => each.dashboard.entityRef],
  name: ['text', each => each.dashboard.name],
  title: ['text', each => each.dashboard.title],
  owner: ['text', each => each.dashboard.owner],
  source: ['text', each => each.dashboard.source],
  state: ['text', each => each.status.state],
  verdict: ['text', each => each.verdict],
  needs_attention: ['boolean', each => each.needsAttention],
  consecutive_failures: ['integer', each => each.failures],
  schedule: ['json', each => each.status.schedule],
  last_success_at: ['timestamptz', each => toIso(each.lastSuccessAt)],
  stale_at: ['timestamptz', each => toIso(each.status.staleAt)],
  next_run_at: ['timestamptz', each => toIso(each.nextRunAt)],
});

/** Goes through a table, newest first. A dashboard whose ref another team has taken is left out. */
async function* readPages<T extends { id: number; dashboardId: number }>(
  { db }: Portal,
  findPage: (db: Knex, range: Range) => Promise<T[]>,
): AsyncIterable<
  (T & { ref: string; refOf(id: number | null): string | undefined })[]
> {
  const known = keyBy(
    await findDashboards(db, { setAside: false }, 'id', 'entityRef'),
    'id',
  );
  const refOf = (id: number | null): string | undefined =>
    known[id ?? '']?.entityRef;
  for (let before: number | undefined; ;) {
    const page = await findPage(db, { limit: PAGE_SIZE, before });
    if (page.length === 0) {
      return;
    }
    yield page.flatMap(row => {
      const ref = refOf(row.dashboardId);
      return ref ? { ...row, ref, refOf } : [];
    });
    before = page.at(-1)!.id;
  }
}

const readRuns = (portal: Portal) =>
  readPages(portal, (db, range) => findHistory(db, 'all', range));

const runs = tableOf(readRuns, {
  id: ['bigint', run => run.id],
  entity_ref: ['text', run => run.ref],
  number: ['integer', run => run.number],
  status: ['text', run => run.status],
  trigger: ['text', run => run.trigger],
  source: ['text', run => run.source],
  queued_at: ['timestamptz', run => toIso(run.queuedAt)],
  started_at: ['timestamptz', run => toIso(run.startedAt)],
  finished_at: ['timestamptz', run => toIso(run.finishedAt)],
  rows: ['bigint', run => run.rows],
  bytes: ['bigint', run => run.bytes],
  no_change: ['boolean', run => run.noChange],
  failure_class: ['text', run => run.failure?.class],
});

async function* readVerdicts(portal: Portal) {
  await recordHistory(portal);
  for await (const page of readPages(portal, findIntervalPage)) {
    yield page.filter(interval => interval.verdict !== null);
  }
}

const verdicts = tableOf(readVerdicts, {
  entity_ref: ['text', each => each.ref],
  verdict: ['text', each => each.verdict],
  started_at: ['timestamptz', each => toIso(each.since)],
  ended_at: ['timestamptz', each => toIso(each.until)],
  counts_as: ['text', each => snakeCase(each.countsAs)],
  cause_ref: ['text', each => each.refOf(each.causeId)],
});

const incidents = tableOf(portal => readPages(portal, findIncidentPage), {
  id: ['bigint', each => each.id],
  entity_ref: ['text', each => each.ref],
  check_name: ['text', each => each.check],
  began_at: ['timestamptz', each => toIso(each.since)],
  opened_at: ['timestamptz', each => toIso(each.openedAt)],
  acknowledged_at: ['timestamptz', each => toIso(each.firstAcknowledgedAt)],
  closed_at: ['timestamptz', each => toIso(each.closedAt)],
  recovered: ['boolean', each => each.recovered],
  assignee: ['text', each => each.assignee],
});

export const SELF_TABLES = { entities, dashboards, runs, verdicts, incidents };
