import type { Knex } from 'knex';
import { anyOf } from '../database/dialect';
import { HOPEFUL_ATTEMPTS } from '../outbox/backoff';
import type { DeliveryRecord } from '../outbox/deliveries';
import { nudge } from '../status/nudges';

/** For each incident, the routes where an alert has arrived or may well do so. */
export async function routesReached(
  db: Knex,
  incidentIds: number[],
): Promise<{ incidentId: number; route: string }[]> {
  const rows: { incident_id: string; route: string }[] = await db(
    'thread_members',
  )
    .join('deliveries', 'deliveries.thread_id', 'thread_members.thread_id')
    .where(anyOf(db, 'incident_id', incidentIds))
    .whereIn('type', ['alert', 'reminder'])
    .whereRaw("(state = 'delivered' or (state = 'pending' and attempts < ?))", [
      HOPEFUL_ATTEMPTS,
    ])
    .distinct('incident_id', 'route');
  return rows.map(row => ({
    incidentId: Number(row.incident_id),
    route: row.route,
  }));
}

/** Has incidents reviewed when an attempt changes whether they reach anyone. */
export async function noteAttempt(
  tx: Knex.Transaction,
  { threadId, state, attempts, type }: DeliveryRecord,
): Promise<void> {
  const troubled =
    state === 'failed' || attempts >= HOPEFUL_ATTEMPTS || type === 'reminder';
  if (threadId !== null && troubled) {
    const open: number[] = await tx('thread_members')
      .join('incidents', 'incidents.id', 'incident_id')
      .where({ thread_id: threadId, closed_at: null })
      .pluck('dashboard_id');
    await nudge(tx, open);
  }
}
