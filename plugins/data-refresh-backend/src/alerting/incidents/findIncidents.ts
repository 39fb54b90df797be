import type { Delivery, Incident } from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { map, pick } from 'lodash';
import { newestFirst, type Range } from '../../platform/database/clauses';
import { toIso } from '../../platform/time';
import { findLatestDeliveries } from '../outbox/deliveries';
import {
  incidentsTable,
  membersTable,
  threadsTable,
  type IncidentRecord,
} from './records';
import { HOLD } from './step';

const DELIVERIES_SHOWN = 100;

async function deliveriesOf(
  db: Knex,
  { id }: IncidentRecord,
): Promise<Delivery[]> {
  const joined = membersTable.where(db, { incidentId: id }).select('thread_id');
  const threads = await threadsTable.read(
    threadsTable.where(db).whereIn('id', joined),
  );
  const latest = await findLatestDeliveries(
    db,
    map(threads, 'id'),
    DELIVERIES_SHOWN,
  );
  return latest.reverse().map(delivery => {
    const { threadId, message, route, type, state, attempts, error, ...times } =
      delivery;
    return {
      id: message.id,
      route,
      type,
      state,
      attempts,
      error,
      shared: threads.some(
        each => each.id === threadId && each.topic !== 'single',
      ),
      createdAt: toIso(times.createdAt),
      deliveredAt: toIso(times.deliveredAt),
      nextAttemptAt: toIso(times.nextAttemptAt),
    };
  });
}

/** A dashboard's incidents, newest first. */
export async function findIncidents(
  db: Knex,
  dashboardId: number,
  range: Range,
): Promise<Incident[]> {
  const query = newestFirst(incidentsTable.where(db, { dashboardId }), range);

  const incidents: Incident[] = [];
  for (const incident of await incidentsTable.read(query)) {
    const { healthySince } = incident;
    incidents.push({
      id: String(incident.id),
      ...pick(
        incident,
        'check',
        'causes',
        'ending',
        'recovered',
        'acknowledgedBy',
        'reachedNobody',
      ),
      openedAt: toIso(incident.openedAt),
      closedAt: toIso(incident.closedAt),
      closesAt: toIso(
        incident.closedAt === null && healthySince ? healthySince + HOLD : null,
      ),
      acknowledgedAt: toIso(incident.acknowledgedAt),
      deliveries: await deliveriesOf(db, incident),
    });
  }
  return incidents;
}
