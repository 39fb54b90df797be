import { PUSH } from 'backstage-plugin-data-refresh-common/internal';
import { map } from 'lodash';
import { applyDeliveries } from '../../external/reports/applyDeliveries';
import { changeAllOutside } from '../../external/reports/applyReports';
import { cleanReport } from '../../external/reports/Report';
import { inBatches } from '../../platform/database/inBatches';
import { hashOf } from '../../platform/hashOf';
import { saveChecksums } from '../../refresh/monitors/tables/modelChecksums';
import type { SourceContext } from '../../refresh/SourceContext';
import { getStatuses } from '../../verdict/status/findStatuses';
import { createChooser } from '../entities/select';
import { DBT, type DiscoveryContext } from '../Project';
import { findDeclaredItems, findItems, type DeclaredItem } from '../records';
import { mapInTurns } from './mapInTurns';
import { noteTasks } from './noteTasks';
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
  /** It has not been given these results before. */
  isNew: boolean;
}

/** Every command writes a manifest, so a new time alone does not count as a change. */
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
  declared: Map<string, DeclaredItem>,
  deliveries: Map<string, NodeDelivery>,
): Promise<Due[]> {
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
    const isNew = hash !== hashes.get(dashboardId);
    return isNew ||
      readWhileBroken ||
      (unlinkedTroubleAt ?? 0) > delivery.build.rewiredAt
      ? { ...delivery, itemId, dashboardId, hash, isNew }
      : [];
  });
  return due.flat();
}

/**
 * Brings a project's entities in line with its stored results. It can be
 * repeated at any time, and by several replicas at once.
 */
export async function deliverResults(
  context: DiscoveryContext,
  project: string,
): Promise<void> {
  const { db, sources, projects } = context;
  const config = projects.valid.get(project);
  const { outline, revision } = await getDbtProject(db, project);
  if (config?.type !== DBT || !outline) {
    return;
  }
  const results = map(
    await resultsTable.find(db, { project }, 'result'),
    'result',
  );
  const declared = await findDeclaredItems(db, project);
  await saveChecksums(
    db,
    outline.nodes.flatMap(({ id, checksum }) => {
      const { dashboardId } = declared.get(id) ?? {};
      return checksum && dashboardId ? { dashboardId, checksum } : [];
    }),
  );
  const choose = createChooser(config);
  const unmade = await findItems(db, { project, entityHash: null }, 'item');
  const leftOut = map(unmade, 'item').filter(
    item => choose(item) === 'left_out',
  );
  const due = await findDue(
    context,
    declared,
    toDeliveries(outline, results, new Set(map(leftOut, 'id'))),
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
  const changed = new Set(
    done.flatMap(each => (each.isNew ? each.itemId : [])),
  );
  await noteTasks(context, config, { outline, results }, declared, changed);
  // What is left undone is tried again after the next pass over the catalog.
  const deliveredRevision = done.length === due.length ? revision : 0;
  await dbtProjectsTable.update(db, { project }, { deliveredRevision });
}

/** Delivers what is new in some projects. That includes what failed before, or a replica left half done when it died. */
export async function deliverNews(
  context: DiscoveryContext,
  projects = [...context.projects.valid.keys()],
): Promise<void> {
  const records = await dbtProjectsTable.find(
    context.db,
    { project: projects },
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
