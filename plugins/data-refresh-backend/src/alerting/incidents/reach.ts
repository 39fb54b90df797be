import type { Knex } from 'knex';
import { recordActivity, type Entry } from '../../platform/activity';
import { anyOf } from '../../platform/database/dialect';
import { HOPEFUL_ATTEMPTS } from '../outbox/backoff';
import type { DeliveryRecord } from '../outbox/deliveries';
import { nudge } from '../../verdict/status/nudges';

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

const NOUNS: Record<DeliveryRecord['type'], string> = {
  alert: 'An alert',
  reminder: 'A reminder',
  recovery: 'The end of an incident',
  unmonitored: 'News of its removal',
  notice: 'A notice',
};

/** Records how a message ended, and has incidents reviewed if that changes whom they reach. */
export async function noteAttempt(
  tx: Knex.Transaction,
  delivery: DeliveryRecord,
  now: number,
): Promise<void> {
  const { threadId, state, attempts, type, route } = delivery;
  const dashboardIds: number[] = await tx('thread_members')
    .join('incidents', 'incidents.id', 'incident_id')
    .where({ thread_id: threadId })
    .distinct()
    .pluck('dashboard_id');

  if (state === 'delivered' || state === 'failed') {
    const status = state === 'failed' ? state : 'succeeded';
    const text = `${NOUNS[type]} ${state === 'failed' ? 'could not be sent' : 'was sent'} to ${route}.`;
    await recordActivity(
      tx,
      now,
      ...dashboardIds.map((dashboardId): Entry => ({
        kind: 'alert',
        status,
        dashboardId,
        text,
      })),
    );
  }
  if (
    state === 'failed' ||
    attempts >= HOPEFUL_ATTEMPTS ||
    type === 'reminder'
  ) {
    await nudge(tx, dashboardIds);
  }
}
