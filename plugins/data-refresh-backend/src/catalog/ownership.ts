import type { Knex } from 'knex';
import { groupBy, map, orderBy } from 'lodash';
import { recordActivity, type Entry } from '../platform/activity';
import type { Context } from '../platform/Context';
import { revokeDataKeys } from '../platform/keys';
import {
  addDashboards,
  findDashboards,
  updateDashboards,
  type DashboardRecord,
  type DeclaredRecord,
} from '../verdict/dashboards/DashboardRecord';
import { reconcile, type LockedStatuses } from '../verdict/status/reconcile';
import { removeDashboards } from './removeDashboards';
import type { Handover } from './SyncListeners';

/** A dashboard goes on through a move or a change of owner, but not through both at once. */
function continues(
  stored: Pick<DashboardRecord, 'location' | 'owner' | 'purged'>,
  { location, owner }: DeclaredRecord,
): boolean {
  return (
    !stored.purged &&
    (stored.location === location || (owner !== null && stored.owner === owner))
  );
}

/**
 * The id of the dashboard that each record declares, by ref. If another team's
 * dashboard holds the ref, it is set aside until that team declares it again.
 */
export async function takeRefs(
  context: Context,
  tx: Knex.Transaction,
  records: DeclaredRecord[],
): Promise<Map<string, number>> {
  const entityRef = map(records, 'entityRef');
  const stored = await findDashboards(
    tx,
    { entityRef },
    'id',
    'entityRef',
    'location',
    'owner',
    'purged',
    'setAside',
  );
  const byRef = groupBy(
    orderBy(stored, ['setAside', 'id'], ['asc', 'desc']),
    'entityRef',
  );
  const displaced: number[] = [];
  const restored: number[] = [];
  for (const record of records) {
    const holders = byRef[record.entityRef] ?? [];
    const own = holders.find(each => continues(each, record));
    displaced.push(
      ...map(
        holders.filter(each => each !== own && !each.setAside),
        'id',
      ),
    );
    if (own?.setAside) {
      restored.push(own.id);
    }
  }

  if (displaced.length + restored.length > 0) {
    await reconcile(context, tx, [...displaced, ...restored], async locked => {
      await removeDashboards(
        locked,
        displaced.filter(id => locked.get(id).removedAt === null),
      );
      await updateDashboards(
        tx,
        displaced.map(id => ({ id, setAside: true })),
      );
      await updateDashboards(
        tx,
        restored.map(id => ({ id, setAside: false })),
      );
    });
  }
  await addDashboards(tx, records);
  const holders = await findDashboards(
    tx,
    { entityRef, setAside: false },
    'id',
    'entityRef',
  );
  return new Map(holders.map(each => [each.entityRef, each.id]));
}

/** Ends what the earlier owners set up to read some locked dashboards, or to silence them. */
export async function handOver(
  locked: LockedStatuses,
  handovers: Handover[],
): Promise<void> {
  const { tx, now } = locked;
  const ids = handovers.map(({ before }) => before.id);
  await revokeDataKeys(tx, ids);
  ids.forEach(id =>
    locked.record(id, { type: 'muted', facts: { mute: null } }),
  );
  await recordActivity(
    tx,
    now,
    ...handovers.map(({ before, after }): Entry => ({
      kind: 'dashboard',
      dashboardId: before.id,
      text: `Passed from ${before.owner ?? 'no owner'} to ${after.owner ?? 'no owner'}. Any data keys, mute and override of who is told have ended.`,
    })),
  );
}
