import { randomUUID } from 'node:crypto';
import type { Delivery } from 'backstage-plugin-data-refresh-common';
import type { AlertMessage } from 'backstage-plugin-data-refresh-node';
import type { Knex } from 'knex';
import { newestFirst } from '../../platform/database/clauses';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import { toIso } from '../../platform/time';
import { laneOf } from '../routing/Channels';

/** A message before the outbox has given it an id and a time. */
export type Draft = Omit<AlertMessage, 'id' | 'createdAt'>;

/** The outbox, and its log. */
export const deliveriesTable = new Table('deliveries', {
  id: column.number,
  /** The messages of one thread are delivered in order. */
  threadId: column.number.orNull,
  route: column.text,
  /** The channel that carries the route. */
  lane: column.text,
  type: column.oneOf<AlertMessage['type']>(),
  message: column.json<AlertMessage>(),
  state: column.oneOf<Delivery['state']>(),
  attempts: column.number,
  error: column.text.orNull,
  createdAt: column.number,
  /** Null once the message is no longer pending. */
  nextAttemptAt: column.number.orNull,
  deliveredAt: column.number.orNull,
});

export type DeliveryRecord = RecordOf<typeof deliveriesTable>;

function toMessage(draft: Draft, now: number): AlertMessage {
  return { ...draft, id: randomUUID(), createdAt: toIso(now) };
}

/** Puts a message in the outbox, in the transaction that gave rise to it. */
export async function post(
  tx: Knex.Transaction,
  to: { route: string; threadId?: number; sendAt?: number },
  draft: Draft,
  now: number,
): Promise<void> {
  await deliveriesTable.insert(tx, [
    {
      threadId: to.threadId,
      route: to.route,
      lane: laneOf(to.route),
      type: draft.type,
      message: toMessage(draft, now),
      state: 'pending',
      attempts: 0,
      createdAt: now,
      nextAttemptAt: to.sendAt ?? now,
    },
  ]);
}

/** Replaces a thread's message of the same type, if no attempt has been made to send it. */
export async function rewriteUnsent(
  tx: Knex.Transaction,
  threadId: number,
  draft: Draft,
  now: number,
): Promise<void> {
  await deliveriesTable.update(
    tx,
    { threadId, type: draft.type, attempts: 0 },
    { message: toMessage(draft, now) },
  );
}

export const findDeliveries = deliveriesTable.find;

/** The latest messages of some threads, newest first. */
export function findLatestDeliveries(
  db: Knex,
  threadIds: number[],
  limit: number,
): Promise<DeliveryRecord[]> {
  return deliveriesTable.read(
    newestFirst(deliveriesTable.where(db, { threadId: threadIds }), { limit }),
  );
}

export async function hasNoticeSince(
  db: Knex,
  route: string,
  since: number,
): Promise<boolean> {
  return !!(await deliveriesTable
    .where(db, { threadId: null, route })
    .where('created_at', '>', since)
    .first('id'));
}

/** Deletes old notices. Other messages are deleted with their threads. */
export async function pruneNotices(db: Knex, cutoff: number): Promise<void> {
  await deliveriesTable
    .where(db, { threadId: null })
    .where('created_at', '<', cutoff)
    .delete();
}

/** The messages since some time that a channel has tried to send, oldest first. */
export function findTried(
  db: Knex,
  lane: string,
  since: number,
): Promise<Pick<DeliveryRecord, 'state' | 'route' | 'error'>[]> {
  const query = deliveriesTable
    .where(db, { lane })
    .where('created_at', '>', since)
    .where(either =>
      either.whereIn('state', ['delivered', 'failed']).orWhereNotNull('error'),
    );
  return deliveriesTable.read(query.orderBy('id'), 'state', 'route', 'error');
}
