import type { Delivery, Incident } from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import {
  incidentsTable,
  type IncidentRecord,
} from '../../alerting/incidents/IncidentRecord';
import { HOLD } from '../../alerting/incidents/step';
import type { Row } from '../../platform/database/Table';
import { deliveriesTable } from '../../alerting/outbox/deliveries';
import { toIso } from '../../platform/time';

const DELIVERIES_SHOWN = 100;

async function deliveriesOf(
  db: Knex,
  { id }: IncidentRecord,
): Promise<Delivery[]> {
  const rows: Row[] = await db('deliveries')
    .join('threads', 'threads.id', 'deliveries.thread_id')
    .join('thread_members', 'thread_members.thread_id', 'threads.id')
    .where({ incident_id: id })
    .orderBy('deliveries.id', 'desc')
    .limit(DELIVERIES_SHOWN)
    .select('deliveries.*', 'topic');
  return rows.reverse().map(row => {
    const { message, route, type, state, attempts, error, ...times } =
      deliveriesTable.fromRow(row);
    return {
      id: message.id,
      route,
      type,
      state,
      attempts,
      error,
      shared: row.topic !== 'single',
      createdAt: toIso(times.createdAt),
      deliveredAt: toIso(times.deliveredAt),
      nextAttemptAt: toIso(times.nextAttemptAt),
    };
  });
}

/** A dashboard's incidents, newest first, starting below the id `before`. */
export async function findIncidents(
  db: Knex,
  dashboardId: number,
  {
    before = Number.MAX_SAFE_INTEGER,
    limit,
  }: { before?: number; limit: number },
): Promise<Incident[]> {
  const rows: Row[] = await db('incidents')
    .where({ dashboard_id: dashboardId })
    .where('id', '<', before)
    .orderBy('id', 'desc')
    .limit(limit);

  const incidents: Incident[] = [];
  for (const incident of rows.map(incidentsTable.fromRow)) {
    const {
      check,
      causes,
      ending,
      acknowledgedBy,
      reachedNobody,
      healthySince,
    } = incident;
    incidents.push({
      id: String(incident.id),
      check,
      causes,
      ending,
      acknowledgedBy,
      reachedNobody,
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
