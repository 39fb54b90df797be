import type { Knex } from 'knex';
import { partition, pick } from 'lodash';
import type { Context } from '../../platform/Context';
import { inBatches } from '../../platform/database/inBatches';
import { takeStamp } from '../../platform/database/stamps';
import { inTransaction } from '../../platform/database/transaction';
import { earliestAfter, hasCome } from '../../platform/time';
import { addChanges, deadlinesOf, mattersToHistory } from '../history/changes';
import type { Dependency } from '../upstream/graph';
import { advance } from './advance';
import { newStatus, statusTable, type Status } from './Status';
import type { StatusEvent } from './StatusEvent';

/** The statuses that a transaction holds locked, and the way to change them. */
export interface LockedStatuses<C extends Context = Context> {
  readonly context: C;
  readonly tx: Knex.Transaction;
  readonly now: number;
  /** A status as the events so far have left it. */
  get(dashboardId: number): Status;
  /** Whether the dashboard had no status before this transaction. */
  isNew(dashboardId: number): boolean;
  record(dashboardId: number, event: StatusEvent): void;
}

async function save(
  tx: Knex.Transaction,
  stored: Map<number, Status>,
  statuses: Status[],
  stamp: number,
): Promise<void> {
  const [known, added] = partition(statuses, each =>
    stored.has(each.dashboardId),
  );
  // The same columns for every row, so that one statement stores them all.
  const changed = (Object.keys(statuses[0]) as (keyof Status)[]).filter(key =>
    known.some(each => each[key] !== stored.get(each.dashboardId)![key]),
  );
  await statusTable.updateEach(
    tx,
    'dashboardId',
    known.map(each =>
      Object.assign(pick(each, 'dashboardId', ...changed), { stamp }),
    ),
  );
  await statusTable.insert(
    tx,
    added.map(each => ({ ...each, stamp })),
  );
}

/** A clock that is a little behind must not put a change before the last one. */
function timeOf({ writtenAt }: Status, now: number): number {
  return Math.max(writtenAt ?? now, now);
}

function withNextChange(status: Status, now: number): Status {
  const at = timeOf(status, now);
  return {
    ...status,
    writtenAt: status.writtenAt && at,
    changesAt: earliestAfter(at, deadlinesOf(status)),
  };
}

/**
 * The only writer of status. It locks the statuses of one batch of dashboards,
 * lets `change` record what has happened to them, and stores the result.
 * Whatever changes a dashboard's runs does so in here, so locks are always
 * taken in one order: statuses by id, then runs.
 */
export async function reconcile<C extends Context, T>(
  context: C,
  tx: Knex.Transaction,
  dashboardIds: number[],
  change: (locked: LockedStatuses<C>) => Promise<T>,
): Promise<T> {
  const rows = await statusTable.read(
    statusTable
      .where(tx, { dashboardId: dashboardIds })
      .orderBy('dashboard_id')
      .forUpdate(),
  );
  // Read under the lock, so that a dashboard's events never go back in time.
  const now = context.clock();
  const stored = new Map(rows.map(status => [status.dashboardId, status]));
  const statuses = new Map(
    dashboardIds.map(id => [id, stored.get(id) ?? newStatus(id, now)]),
  );

  const changed = new Set(
    rows.filter(row => hasCome(row.changesAt, now)).map(row => row.dashboardId),
  );
  const replacedLinks = new Map<number, Dependency[] | undefined>();
  const get = (id: number): Status => {
    const status = statuses.get(id);
    if (!status) {
      throw new Error(`The status of dashboard ${id} is not locked`);
    }
    return status;
  };
  const result = await change({
    context,
    tx,
    now,
    get,
    isNew: id => !stored.has(id),
    record(id, event) {
      statuses.set(id, advance(get(id), event, now));
      changed.add(id);
      if (event.type === 'linked') {
        replacedLinks.set(id, replacedLinks.get(id) ?? event.linksBefore);
      }
    },
  });

  if (changed.size > 0) {
    const stamp = await takeStamp(tx);
    const results = [...changed].map(id => withNextChange(get(id), now));
    await save(tx, stored, results, stamp);
    await addChanges(
      tx,
      results.flatMap(after => {
        const { dashboardId } = after;
        const before = stored.get(dashboardId) ?? null;
        const at = timeOf(after, now);
        const linksBefore = replacedLinks.get(dashboardId) ?? null;
        return mattersToHistory(before, after, at)
          ? { dashboardId, at, stamp, before, linksBefore }
          : [];
      }),
    );
    context.changes.emitOnCommit(tx, 'changed');
  }
  return result;
}

/** Reconciles any number of dashboards, in batches. `action` is for the log. */
export async function reconcileAll<C extends Context>(
  context: C,
  dashboardIds: number[],
  action: string,
  change: (locked: LockedStatuses<C>, batch: number[]) => Promise<unknown>,
): Promise<void> {
  await inBatches(
    context,
    dashboardIds,
    id => `${action} dashboard ${id}`,
    async (tx, batch) => {
      await reconcile(context, tx, batch, locked => change(locked, batch));
    },
  );
}

/** Reconciles one dashboard, in a transaction of its own. */
export function reconcileOne<C extends Context, T>(
  context: C,
  dashboardId: number,
  change: (locked: LockedStatuses<C>) => Promise<T>,
): Promise<T> {
  return inTransaction(context.db, tx =>
    reconcile(context, tx, [dashboardId], change),
  );
}
