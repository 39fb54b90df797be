import type { Knex } from 'knex';
import { keyBy, map, uniq } from 'lodash';
import { recordActivity, type Entry } from '../../platform/activity';
import { requestReviews } from '../../verdict/status/reviewRequests';
import { HOPEFUL_ATTEMPTS } from '../outbox/backoff';
import { findDeliveries, type DeliveryRecord } from '../outbox/deliveries';
import { incidentsTable, membersTable } from './records';

/** For each incident, the routes where an alert has arrived or may well do so. */
export async function routesReached(
  db: Knex,
  incidentIds: number[],
): Promise<{ incidentId: number; route: string }[]> {
  const members = await membersTable.find(
    db,
    { incidentId: incidentIds },
    'incidentId',
    'threadId',
  );
  const sent = await findDeliveries(
    db,
    { threadId: uniq(map(members, 'threadId')), type: ['alert', 'reminder'] },
    'threadId',
    'route',
    'state',
    'attempts',
  );
  const hopeful = keyBy(
    sent.filter(
      ({ state, attempts }) =>
        state === 'delivered' ||
        (state === 'pending' && attempts < HOPEFUL_ATTEMPTS),
    ),
    'threadId',
  );
  return members.flatMap(({ incidentId, threadId }) =>
    hopeful[threadId] ? { incidentId, route: hopeful[threadId].route } : [],
  );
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
  const dashboardIds: number[] = await incidentsTable
    .where(tx)
    .whereIn(
      'id',
      membersTable.where(tx, { threadId: [threadId] }).select('incident_id'),
    )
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
    await requestReviews(tx, dashboardIds);
  }
}
