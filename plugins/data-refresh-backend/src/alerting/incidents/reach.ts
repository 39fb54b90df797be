import type { Knex } from 'knex';
import { keyBy, map, sortBy, uniq } from 'lodash';
import { recordActivity, type Entry } from '../../platform/activity';
import { requestReviews } from '../../verdict/status/reviewRequests';
import { HOPEFUL_ATTEMPTS, isHopeful } from '../outbox/backoff';
import { findDeliveries, type DeliveryRecord } from '../outbox/deliveries';
import { incidentsTable, membersTable } from './records';

/** For each incident, the routes where its last alert or reminder has arrived or may well do so. */
export async function routesReached(
  db: Knex,
  incidentIds: number[],
): Promise<{ incidentId: number; route: string }[]> {
  const members = await membersTable.find(
    db,
    { incidentId: incidentIds, ending: null },
    'incidentId',
    'threadId',
  );
  const sent = await findDeliveries(
    db,
    { threadId: uniq(map(members, 'threadId')), type: ['alert', 'reminder'] },
    'id',
    'threadId',
    'route',
    'state',
    'attempts',
    'error',
  );
  // Of each thread, this keeps the last message that has an outcome, or else the last that may yet arrive.
  const latest = keyBy(
    sortBy(sent, [
      each => each.state === 'delivered' || !isHopeful(each),
      'id',
    ]),
    'threadId',
  );
  return members.flatMap(({ incidentId, threadId }) =>
    latest[threadId] && isHopeful(latest[threadId])
      ? { incidentId, route: latest[threadId].route }
      : [],
  );
}

const NOUNS: Record<DeliveryRecord['type'], string> = {
  alert: 'An alert',
  reminder: 'A reminder',
  recovery: 'News of its recovery',
  closed: 'News of its end',
  unmonitored: 'News of its removal',
  notice: 'A notice',
};

const OUTCOMES: Record<DeliveryRecord['state'], string> = {
  pending: 'is being sent',
  delivered: 'was sent',
  failed: 'could not be sent',
  skipped: 'was not sent',
};

export function describeDelivery({
  type,
  state,
  route,
}: Pick<DeliveryRecord, 'type' | 'state' | 'route'>): string {
  return `${NOUNS[type]} ${OUTCOMES[state]} to ${route}.`;
}

/** Records how a message ended, and has incidents reviewed if that changes whom they reach. */
export async function noteAttempt(
  tx: Knex.Transaction,
  delivery: DeliveryRecord,
  now: number,
): Promise<void> {
  const { threadId, state, attempts, type } = delivery;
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
    const text = describeDelivery(delivery);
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
