import { randomUUID } from 'node:crypto';
import type { Delivery } from 'backstage-plugin-data-refresh-common';
import type { AlertMessage } from 'backstage-plugin-data-refresh-node';
import type { Knex } from 'knex';
import { Table } from '../../platform/database/Table';
import { laneOf } from '../routing/Channels';
import { toIso } from '../../platform/time';

/** A message before the outbox has given it an id and a time. */
export type Draft = Omit<AlertMessage, 'id' | 'createdAt'>;

export interface DeliveryRecord {
  id: number;
  /** The messages of one thread are delivered in order. */
  threadId: number | null;
  route: string;
  lane: string;
  type: AlertMessage['type'];
  message: AlertMessage;
  state: Delivery['state'];
  attempts: number;
  error: string | null;
  createdAt: number;
  /** Null once it is no longer pending. */
  nextAttemptAt: number | null;
  deliveredAt: number | null;
}

export const deliveriesTable = new Table<DeliveryRecord>({
  id: 'number',
  threadId: 'number',
  route: 'text',
  lane: 'text',
  type: 'text',
  message: 'json',
  state: 'text',
  attempts: 'number',
  error: 'text',
  createdAt: 'number',
  nextAttemptAt: 'number',
  deliveredAt: 'number',
});

export function toMessage(draft: Draft, now: number): AlertMessage {
  return { ...draft, id: randomUUID(), createdAt: toIso(now) };
}

/** Puts a message in the outbox, in the transaction that gave rise to it. */
export async function post(
  tx: Knex.Transaction,
  to: { route: string; threadId?: number; sendAt?: number },
  draft: Draft,
  now: number,
): Promise<void> {
  await tx('deliveries').insert(
    deliveriesTable.toRow({
      threadId: to.threadId,
      route: to.route,
      lane: laneOf(to.route),
      type: draft.type,
      message: toMessage(draft, now),
      state: 'pending',
      attempts: 0,
      createdAt: now,
      nextAttemptAt: to.sendAt ?? now,
    }),
  );
}
