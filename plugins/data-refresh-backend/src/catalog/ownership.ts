import type { Knex } from 'knex';
import { map, orderBy, unionBy, uniq } from 'lodash';
import { recordActivity, type Entry } from '../platform/activity';
import type { Context } from '../platform/Context';
import { revokeDataKeys } from '../platform/keys';
import {
  addDashboards,
  findDashboards,
  itemKeyOf,
  updateDashboards,
  type DashboardRecord,
  type DeclaredRecord,
  type ItemKey,
} from '../verdict/dashboards/DashboardRecord';
import { reconcile, type LockedStatuses } from '../verdict/status/reconcile';
import { removeDashboards } from './removeDashboards';
import type { Handover } from './SyncListeners';

const HOLDER_FIELDS = [
  'id',
  'entityRef',
  'project',
  'itemId',
  'location',
  'owner',
  'purged',
  'setAside',
] as const;

type Holder = Pick<DashboardRecord, (typeof HOLDER_FIELDS)[number]>;

/** What was discovered is known by its tool's id, whichever entity stands for it. */
export function identityOf(record: ItemKey & { entityRef: string }): string {
  return record.project === null ? record.entityRef : itemKeyOf(record);
}

/** A written dashboard keeps its identity if its file or its owner changes, but not if both change at once. */
function continues(
  stored: Holder,
  { location, owner, project }: DeclaredRecord,
): boolean {
  return (
    !stored.purged &&
    (project !== null ||
      stored.location === location ||
      (owner !== null && stored.owner === owner))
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
  const items = {
    project: uniq(map(records, 'project')),
    itemId: map(records, 'itemId'),
  };
  const stored = unionBy(
    await findDashboards(tx, { entityRef }, ...HOLDER_FIELDS),
    await findDashboards(tx, items, ...HOLDER_FIELDS),
    'id',
  );
  const byIdentity = Map.groupBy(
    orderBy(stored, ['setAside', 'id'], ['asc', 'desc']),
    identityOf,
  );
  const continued = new Map(
    records.flatMap(record => {
      const own = byIdentity
        .get(identityOf(record))
        ?.find(each => continues(each, record));
      return own ? [[own, record.entityRef] as const] : [];
    }),
  );
  const displaced = stored
    .filter(each => !each.setAside && !continued.has(each))
    .filter(each => entityRef.includes(each.entityRef))
    .map(each => each.id);
  const moved = [...continued]
    .filter(([own, ref]) => own.setAside || own.entityRef !== ref)
    .map(([{ id }, ref]) => ({ id, entityRef: ref, setAside: false }));

  const ids = [...displaced, ...map(moved, 'id')];
  if (ids.length > 0) {
    await reconcile(context, tx, ids, async locked => {
      await removeDashboards(
        locked,
        displaced.filter(id => locked.get(id).removedAt === null),
      );
      // Free all the refs first, since one dashboard may be taking another's.
      await updateDashboards(
        tx,
        ids.map(id => ({ id, setAside: true })),
      );
      await updateDashboards(tx, moved);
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
