import type { DiscoveredItem } from 'backstage-plugin-data-refresh-node';
import { compact, map } from 'lodash';
import { joinTables, type TableUse } from '../../catalog/tables/joinTables';
import { findReportedTables } from '../../catalog/tables/reportedTables';
import type { Assessed, BoardView } from '../../verdict/board/BoardView';
import { itemKeyOf } from '../../verdict/dashboards/DashboardRecord';
import type { DiscoveryContext } from '../Project';
import { findItems } from '../records';

/** Paused ones count, since people still read them. A mistake in a definition says nothing of the data. */
function isSuspect({ trouble, upstream, status }: Assessed): boolean {
  return (
    (trouble !== null && trouble !== 'invalid') ||
    upstream !== 'healthy' ||
    status.readWhileBroken
  );
}

/** The ids of the items of some projects whose data is in doubt, and of their parts that are. */
export async function findAffected(
  { db, sources }: DiscoveryContext,
  view: BoardView,
  projects: string[],
): Promise<string[]> {
  const affected = view
    .in('all')
    .filter(
      each =>
        projects.includes(each.dashboard.project ?? '') && isSuspect(each),
    );
  if (affected.length === 0) {
    return [];
  }
  const causes = [
    ...new Set(
      affected
        .flatMap(
          ({ dashboard }) => view.graph.upstreams.get(dashboard.id) ?? [],
        )
        .map(({ upstreamId }) => view.getEvenIfMissing(upstreamId)!),
    ),
  ].filter(each => each.gives !== 'healthy' || isSuspect(each));

  const involved = map([...affected, ...causes], 'dashboard');
  const rows = await findItems(
    db,
    { project: [...new Set(compact(map(involved, 'project')))] },
    'project',
    'itemId',
    'item',
  );
  const items = new Map(rows.map(row => [itemKeyOf(row), row.item]));
  const itemOf = ({ dashboard }: Assessed): DiscoveredItem | undefined =>
    items.get(itemKeyOf(dashboard));
  const parts = affected.flatMap(each => itemOf(each)?.parts ?? []);

  // Among the causes alone, a part has an upstream only if it is affected.
  const reported = await findReportedTables(db, view.now);
  const uses = new Map<string, TableUse>(parts.map(part => [part.id, part]));
  for (const cause of causes) {
    const { entityRef } = cause.dashboard;
    const { writesTables } = reported.get(entityRef) ?? {};
    uses.set(entityRef, itemOf(cause) ?? { writesTables });
  }
  const joined = await joinTables(sources, uses);
  return [
    ...new Set([
      ...affected.map(({ dashboard }) => dashboard.itemId!),
      ...map(parts, 'id').filter(id => joined.get(id)!.upstreams.length > 0),
    ]),
  ];
}
