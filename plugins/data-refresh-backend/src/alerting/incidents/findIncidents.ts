import type { Delivery, Incident } from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { map, pick } from 'lodash';
import {
  anyOf,
  newestFirst,
  type Range,
} from '../../platform/database/clauses';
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
const SHARED_TOPICS = ['outage', 'monitors', 'digest', 'removals'];

/** The latest messages to an incident's own routes and its assignees, oldest first. */
export async function deliveriesOf(
  db: Knex,
  { id }: IncidentRecord,
): Promise<Delivery[]> {
  const members = await membersTable.find(db, { incidentId: id }, 'threadId');
  return deliveriesIn(db, map(members, 'threadId'));
}

/** The latest messages of some threads, oldest first. */
export async function deliveriesIn(
  db: Knex,
  threadIds: number[],
): Promise<Delivery[]> {
  const threads = await threadsTable.find(db, { id: threadIds }, 'id', 'topic');
  const latest = await findLatestDeliveries(db, threadIds, DELIVERIES_SHOWN);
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
        each => each.id === threadId && SHARED_TOPICS.includes(each.topic),
      ),
      createdAt: toIso(times.createdAt),
      deliveredAt: toIso(times.deliveredAt),
      nextAttemptAt: toIso(times.nextAttemptAt),
    };
  });
}

export function toIncident(
  incident: IncidentRecord,
): Omit<Incident, 'deliveries'> {
  const { healthySince } = incident;
  return {
    id: String(incident.id),
    ...pick(
      incident,
      'check',
      'causes',
      'ending',
      'recovered',
      'acknowledgedBy',
      'assignee',
      'reachedNobody',
    ),
    openedAt: toIso(incident.openedAt),
    closedAt: toIso(incident.closedAt),
    closesAt: toIso(
      incident.closedAt === null && healthySince ? healthySince + HOLD : null,
    ),
    acknowledgedAt: toIso(incident.acknowledgedAt),
    escalatedAt: toIso(incident.escalatedAt),
  };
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
    incidents.push({
      ...toIncident(incident),
      deliveries: await deliveriesOf(db, incident),
    });
  }
  return incidents;
}

export const findIncidentRecords = incidentsTable.find;

export function findIncidentPage(
  db: Knex,
  range: Range,
): Promise<IncidentRecord[]> {
  return incidentsTable.read(newestFirst(incidentsTable.where(db), range));
}

export interface IncidentFilter {
  /** Null stands for nobody. */
  assignees?: (string | null)[];
  acknowledged?: boolean;
}

function matching(
  db: Knex,
  { assignees, acknowledged }: IncidentFilter,
): Knex.QueryBuilder {
  const query = incidentsTable.where(db);
  if (assignees) {
    query.where(either => {
      either.whereIn(
        'assignee',
        assignees.filter(each => each !== null),
      );
      if (assignees.includes(null)) {
        either.orWhereNull('assignee');
      }
    });
  }
  if (acknowledged !== undefined) {
    query[acknowledged ? 'whereNotNull' : 'whereNull']('acknowledged_at');
  }
  return query;
}

/** The open incidents, with only the fields that the queue sorts by. */
export function findOpenIncidents(
  db: Knex,
  filter: IncidentFilter,
): Promise<Pick<IncidentRecord, 'id' | 'dashboardId' | 'acknowledgedAt'>[]> {
  return incidentsTable.read(
    matching(db, filter).whereNull('closed_at'),
    'id',
    'dashboardId',
    'acknowledgedAt',
  );
}

/** Up to this many dashboards, it is quicker to sort all their incidents than to pass over everyone else's. */
const FEW_DASHBOARDS = 200;

/** The closed incidents of some dashboards, the last to close first. `after` is where the page before ended. */
export function findClosedIncidents(
  db: Knex,
  dashboardIds: number[],
  filter: IncidentFilter,
  { after, limit }: { after?: [closedAt: number, id: number]; limit: number },
): Promise<IncidentRecord[]> {
  const isTheirs = anyOf(db, 'dashboard_id', dashboardIds);
  const query = matching(db, filter)
    .whereNotNull('closed_at')
    // `is true` keeps the database from using the index of dashboards.
    .where(
      dashboardIds.length > FEW_DASHBOARDS
        ? db.raw('(?) is true', [isTheirs])
        : isTheirs,
    )
    .orderBy('closed_at', 'desc')
    .orderBy('id', 'desc')
    .limit(limit);
  return incidentsTable.read(
    after ? query.whereRaw('(closed_at, id) < (?, ?)', after) : query,
  );
}
