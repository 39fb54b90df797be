import { PUSH } from 'backstage-plugin-data-refresh-common';
import { map } from 'lodash';
import { applyDeliveries } from '../../external/reports/applyDeliveries';
import { changeAllOutside } from '../../external/reports/applyReports';
import { cleanReport } from '../../external/reports/Report';
import { inBatches } from '../../platform/database/inBatches';
import { hashOf } from '../../platform/hashOf';
import type { SourceContext } from '../../refresh/SourceContext';
import { getStatuses } from '../../verdict/status/findStatuses';
import type { DiscoveryContext } from '../Project';
import { findDeclaredItems, findItems } from '../records';
import { mapInTurns } from './mapInTurns';
import {
  dbtProjectsTable,
  deliveriesTable,
  getDbtProject,
  resultsTable,
} from './records';
import { toDeliveries, type NodeDelivery } from './toDeliveries';

interface Due extends NodeDelivery {
  itemId: string;
  dashboardId: number;
  hash: string;
}

/** Every command writes a manifest, so its time alone is no news. */
function hashOfDelivery(
  { reports, build }: NodeDelivery,
  version: number | null,
): string {
  return hashOf([
    version,
    build.readBadRows,
    reports.map(({ listings, ...rest }) => [rest, map(listings, 'kept')]),
  ]);
}

/** The entities that have something new to hear, or whose suspicion may have ended, upstream first. */
async function findDue(
  { db }: SourceContext,
  project: string,
  deliveries: Map<string, NodeDelivery>,
): Promise<Due[]> {
  const declared = await findDeclaredItems(db, project);
  const ids = map([...declared.values()], 'dashboardId');
  const statuses = await getStatuses(db, ids);
  const given = await deliveriesTable.find(db, { dashboardId: ids });
  const hashes = new Map(given.map(row => [row.dashboardId, row.hash]));
  const due = await mapInTurns([...deliveries], ([itemId, delivery]) => {
    const status = statuses.get(declared.get(itemId)?.dashboardId ?? -1);
    if (status?.kind !== 'pushed') {
      return [];
    }
    const { dashboardId, version, readWhileBroken, unlinkedTroubleAt } = status;
    const hash = hashOfDelivery(delivery, version);
    return hash !== hashes.get(dashboardId) ||
      readWhileBroken ||
      (unlinkedTroubleAt ?? 0) > delivery.build.rewiredAt
      ? { ...delivery, itemId, dashboardId, hash }
      : [];
  });
  return due.flat();
}

/**
 * Brings a project's entities in line with its stored results. It can be
 * repeated at any time, and by several replicas at once.
 */
export async function deliverResults(
  context: SourceContext,
  project: string,
): Promise<void> {
  const { db, sources } = context;
  const { outline, revision } = await getDbtProject(db, project);
  if (!outline) {
    return;
  }
  const results = await resultsTable.find(db, { project }, 'result');
  const leftOut = await findItems(db, { project, entityHash: null }, 'itemId');
  const due = await findDue(
    context,
    project,
    toDeliveries(
      outline,
      map(results, 'result'),
      new Set(map(leftOut, 'itemId')),
    ),
  );

  const done = await inBatches(
    context,
    due,
    ({ itemId }) => `record dbt's results for ${itemId}`,
    (tx, batch) =>
      changeAllOutside(
        context,
        tx,
        map(batch, 'dashboardId'),
        async (locked, dashboards) => {
          await applyDeliveries(
            locked,
            batch.map(({ dashboardId, reports, build }) => ({
              // The last valid definition counts, so that a mistake in a claim loses no failure.
              dashboard: { ...dashboards.get(dashboardId)!, source: PUSH },
              reports: reports.map(report => cleanReport(sources, report)),
              build,
            })),
            { rejudge: true },
          );
          await deliveriesTable.upsert(
            tx,
            batch.map(({ dashboardId, hash }) => ({ dashboardId, hash })),
            'dashboardId',
          );
        },
      ),
  );
  if (done.length === due.length) {
    await dbtProjectsTable.update(
      db,
      { project },
      { deliveredRevision: revision },
    );
  }
}

/** Completes the deliveries that failed, or that a replica left half done when it died. */
export async function finishDeliveries(
  context: DiscoveryContext,
): Promise<void> {
  const records = await dbtProjectsTable.find(
    context.db,
    { project: [...context.projects.valid.keys()] },
    'project',
    'revision',
    'deliveredRevision',
  );
  for (const { project, revision, deliveredRevision } of records) {
    if (deliveredRevision < revision) {
      await deliverResults(context, project);
    }
  }
}
