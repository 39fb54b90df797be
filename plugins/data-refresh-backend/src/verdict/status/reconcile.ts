import type { Knex } from 'knex';
import { partition } from 'lodash';
import type { Context } from '../../platform/Context';
import { insertRows, updateRows } from '../../platform/database/bulk';
import { anyOf } from '../../platform/database/dialect';
import { inBatches } from '../../platform/database/inBatches';
import { takeStamp } from '../../platform/database/stamps';
import type { Row } from '../../platform/database/Table';
import { advance } from './advance';
import { newStatus, statusTable, type Status } from './Status';
import type { StatusEvent } from './StatusEvent';

/** The statuses that a transaction holds locked, and the way to change them. */
export interface LockedStatuses {
  readonly context: Context;
  readonly tx: Knex.Transaction;
  readonly now: number;
  /** A status as the events so far have left it. */
  get(dashboardId: number): Status;
  /** Whether it has had no status before this transaction. */
  isNew(dashboardId: number): boolean;
  record(dashboardId: number, event: StatusEvent): void;
}

async function save(
  tx: Knex.Transaction,
  stored: Map<number, Status>,
  statuses: Status[],
): Promise<void> {
  const stamp = await takeStamp(tx);
  const [known, added] = partition(statuses, each =>
    stored.has(each.dashboardId),
  );
  const changes = known.map(after => ({
    before: stored.get(after.dashboardId)!,
    after,
  }));
  const stamped = (row: Row): Row => Object.assign(row, { stamp });

  await updateRows(
    tx,
    'status',
    'dashboard_id',
    statusTable.toChangedRows('dashboardId', changes).map(stamped),
  );
  await insertRows(tx, 'status', added.map(statusTable.toRow).map(stamped), [
    'dashboard_id',
  ]);
}

/**
 * The only writer of status. It locks the statuses of one batch of dashboards,
 * lets `change` record what has happened to them, and stores the result.
 * Whatever changes a dashboard's runs does so in here, so locks are always
 * taken in one order: statuses by id, then runs.
 */
export async function reconcile<T>(
  context: Context,
  tx: Knex.Transaction,
  dashboardIds: number[],
  change: (locked: LockedStatuses) => Promise<T>,
): Promise<T> {
  const rows = await tx('status')
    .where(anyOf(tx, 'dashboard_id', dashboardIds))
    .orderBy('dashboard_id')
    .forUpdate()
    .select<Row[]>();
  // Read under the lock, so that a dashboard's events never go back in time.
  const now = context.clock();
  const stored = new Map(
    rows.map(statusTable.fromRow).map(status => [status.dashboardId, status]),
  );
  const statuses = new Map(
    dashboardIds.map(id => [id, stored.get(id) ?? newStatus(id, now)]),
  );

  const changed = new Set<number>();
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
    },
  });

  if (changed.size > 0) {
    await save(tx, stored, [...changed].map(get));
    context.changes.emitOnCommit(tx, 'changed');
  }
  return result;
}

/** Reconciles any number of dashboards, in batches. `action` is for the log. */
export async function reconcileAll(
  context: Context,
  dashboardIds: number[],
  action: string,
  change: (locked: LockedStatuses, batch: number[]) => Promise<unknown>,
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
export function reconcileOne<T>(
  context: Context,
  dashboardId: number,
  change: (locked: LockedStatuses) => Promise<T>,
): Promise<T> {
  return context.db.transaction(tx =>
    reconcile(context, tx, [dashboardId], change),
  );
}
