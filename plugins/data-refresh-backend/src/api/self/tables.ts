import type { AuthService } from '@backstage/backend-plugin-api';
import {
  ANNOTATION_LOCATION,
  RELATION_OWNED_BY,
  stringifyEntityRef,
} from '@backstage/catalog-model';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import type { Context } from '../../platform/Context';
import { findRuns } from '../reads/findRuns';
import {
  fetchListed,
  selectListed,
} from '../../verdict/dashboards/selectListed';
import { toIso } from '../../platform/time';
import { assess } from '../../verdict/upstream/assess';

const PAGE_SIZE = 2000;

export interface Portal extends Pick<Context, 'db' | 'clock'> {
  auth: AuthService;
  catalog: CatalogService;
}

/** One table of the `self` source, with DuckDB's name for each column's type. */
export interface SelfTable {
  columns: Record<string, string>;
  pages(portal: Portal): AsyncIterable<object[]>;
}

const entities: SelfTable = {
  columns: {
    entity_ref: 'text',
    kind: 'text',
    namespace: 'text',
    name: 'text',
    title: 'text',
    description: 'text',
    type: 'text',
    lifecycle: 'text',
    owner: 'text',
    tags: 'text[]',
    location: 'text',
    labels: 'json',
    annotations: 'json',
    spec: 'json',
    relations: 'json',
  },
  async *pages({ auth, catalog }) {
    const credentials = await auth.getOwnServiceCredentials();
    for await (const page of catalog.streamEntities({}, { credentials })) {
      yield page.map(entity => {
        const { kind, metadata, spec, relations } = entity;
        const { namespace, name, title, description, labels, annotations } =
          metadata;
        return {
          kind,
          namespace,
          name,
          title,
          description,
          tags: metadata.tags ?? [],
          labels,
          annotations,
          spec,
          relations,
          entity_ref: stringifyEntityRef(entity),
          type: spec?.type,
          lifecycle: spec?.lifecycle,
          owner: relations?.find(({ type }) => type === RELATION_OWNED_BY)
            ?.targetRef,
          location: annotations?.[ANNOTATION_LOCATION],
        };
      });
    }
  },
};

const dashboards: SelfTable = {
  columns: {
    entity_ref: 'text',
    name: 'text',
    title: 'text',
    owner: 'text',
    source: 'text',
    state: 'text',
    verdict: 'text',
    needs_attention: 'boolean',
    consecutive_failures: 'integer',
    schedule: 'json',
    last_success_at: 'timestamptz',
    stale_at: 'timestamptz',
    next_run_at: 'timestamptz',
  },
  async *pages({ db, clock }) {
    const listed = await fetchListed(
      selectListed(db, 'all').orderBy('dashboards.id'),
    );
    const assessed = await assess(
      db,
      listed.map(({ status }) => status),
      clock(),
    );
    yield listed.map(({ dashboard, status }, index) => ({
      entity_ref: dashboard.entityRef,
      name: dashboard.name,
      title: dashboard.title,
      owner: dashboard.owner,
      source: dashboard.source,
      state: status.state,
      verdict: assessed[index].verdict,
      needs_attention: assessed[index].needsAttention,
      consecutive_failures: status.failures,
      schedule: status.schedule,
      last_success_at: toIso(status.lastSuccessAt),
      stale_at: toIso(status.staleAt),
      next_run_at: toIso(status.nextRunAt),
    }));
  },
};

const runs: SelfTable = {
  columns: {
    id: 'bigint',
    entity_ref: 'text',
    number: 'integer',
    status: 'text',
    trigger: 'text',
    source: 'text',
    queued_at: 'timestamptz',
    started_at: 'timestamptz',
    finished_at: 'timestamptz',
    rows: 'bigint',
    bytes: 'bigint',
    no_change: 'boolean',
    failure_class: 'text',
  },
  async *pages({ db }) {
    const known = await db('dashboards').select<
      { id: number; entity_ref: string }[]
    >('id', 'entity_ref');
    const refs = new Map(known.map(row => [row.id, row.entity_ref]));
    let page = await findRuns(db, 'all', { limit: PAGE_SIZE });
    while (page.length > 0) {
      yield page.map(run => ({
        id: run.id,
        entity_ref: refs.get(run.dashboardId),
        number: run.number,
        status: run.status,
        trigger: run.trigger,
        source: run.source,
        queued_at: toIso(run.queuedAt),
        started_at: toIso(run.startedAt),
        finished_at: toIso(run.finishedAt),
        rows: run.rows,
        bytes: run.bytes,
        no_change: run.noChange,
        failure_class: run.failure?.class,
      }));
      page = await findRuns(db, 'all', {
        limit: PAGE_SIZE,
        before: page[page.length - 1].id,
      });
    }
  },
};

export const SELF_TABLES = { entities, dashboards, runs };
