import { CATALOG_FILTER_EXISTS } from '@backstage/catalog-client';
import { stringifyEntityRef } from '@backstage/catalog-model';
import type {
  CatalogService,
  CatalogServiceRequestOptions,
} from '@backstage/plugin-catalog-node';
import { groupBy, isEqual, sortBy } from 'lodash';
import type { Context } from '../platform/Context';
import { findDashboards } from '../verdict/dashboards/DashboardRecord';
import { selectFollowers } from '../verdict/status/findStatuses';
import { reconcileAll } from '../verdict/status/reconcile';
import { requestReviews } from '../verdict/status/reviewRequests';
import {
  dependantsOf,
  getAllDependencies,
  setDependencies,
} from '../verdict/upstream/dependencies';
import { updateFollowers } from '../verdict/upstream/followers';
import {
  cyclesOf,
  directUpstreams,
  type Dependency,
} from '../verdict/upstream/graph';
import { REF_FIELDS } from './catalogQuery';
import { dependsOn, withProblem, type Declaration } from './declaration';

/** The refs of each dashboard's direct upstreams. */
type Upstreams = Map<string, string[]>;

/** Follows what dashboards depend on through the rest of the catalog. */
export async function readUpstreams(
  catalog: CatalogService,
  options: CatalogServiceRequestOptions,
  dashboards: Map<string, string[]>,
): Promise<Upstreams> {
  const others = new Map<string, string[]>();
  if ([...dashboards.values()].flat().some(ref => !dashboards.has(ref))) {
    const query = {
      filter: { 'relations.dependsOn': CATALOG_FILTER_EXISTS },
      fields: [...REF_FIELDS, 'relations'],
    };
    for await (const page of catalog.streamEntities(query, options)) {
      page.forEach(entity =>
        others.set(stringifyEntityRef(entity), dependsOn(entity)),
      );
    }
  }
  return directUpstreams(dashboards, others);
}

/** Makes invalid those that run after upstream and never could, or would never stop. */
export function judgeFollowers(
  followers: Declaration[],
  upstreams: Upstreams,
): Declaration[] {
  const refs = followers.map(({ record }) => record.entityRef);
  const cycles = cyclesOf(new Map(refs.map(ref => [ref, upstreams.get(ref)!])));
  const path = 'spec.refresh.schedule.after';

  return followers.map((declaration, index) => {
    const direct = upstreams.get(refs[index])!;
    if (direct.length === 0) {
      const message =
        'Nothing in spec.dependsOn leads to a dashboard, so it would never run.';
      return withProblem(declaration, { path, message });
    }
    if (direct.some(ref => cycles.get(ref) === cycles.get(refs[index]))) {
      const message =
        'It is on a cycle of dashboards that each run after the other. Give one of them a schedule.';
      return withProblem(declaration, { path, message });
    }
    return declaration;
  });
}

/** Stores the dependencies that have changed. */
export async function saveUpstreams(
  context: Context,
  upstreams: Upstreams,
): Promise<void> {
  const { db } = context;
  const rows = await findDashboards(db, {}, 'id', 'entityRef');
  const ids = new Map(rows.map(row => [row.entityRef, row.id]));
  const cycles = cyclesOf(upstreams);
  const stored = groupBy(await getAllDependencies(db), 'dashboardId');

  const changed = new Map<number, Dependency[]>();
  for (const [ref, dashboardId] of ids) {
    const wanted = (upstreams.get(ref) ?? [])
      .filter(upstream => ids.has(upstream))
      .map(upstream => ({
        dashboardId,
        upstreamId: ids.get(upstream)!,
        cyclic: cycles.get(upstream) === cycles.get(ref),
      }));
    if (
      !isEqual(
        sortBy(wanted, 'upstreamId'),
        sortBy(stored[dashboardId], 'upstreamId'),
      )
    ) {
      changed.set(dashboardId, wanted);
    }
  }

  await reconcileAll(
    context,
    [...changed.keys()],
    'link',
    async ({ tx, record }, batch) => {
      batch.forEach(id => record(id, { type: 'linked' }));
      await setDependencies(
        tx,
        batch,
        batch.flatMap(id => changed.get(id)!),
      );
      await requestReviews(tx, [...batch, ...(await dependantsOf(tx, batch))]);
    },
  );
  await reconcileAll(
    context,
    await selectFollowers(db).clearSelect().pluck('dashboard_id'),
    'update',
    updateFollowers,
  );
}
