import type { Knex } from 'knex';
import {
  incidentsTable,
  threadsTable,
  type IncidentRecord,
  type ThreadRecord,
} from './records';

/** Sets when to look next for owners and followers to tell. The incidents' dashboards must be locked. */
export function setDownstreamLooks(
  tx: Knex.Transaction,
  looks: Pick<IncidentRecord, 'id' | 'downstreamAt'>[],
): Promise<void> {
  return incidentsTable.updateEach(tx, 'id', looks);
}

/** Has the next review of a locked dashboard look again for owners and followers to tell. */
export async function clearDownstreamLooks(
  tx: Knex.Transaction,
  dashboardId: number,
): Promise<void> {
  await incidentsTable.update(
    tx,
    { dashboardId, closedAt: null },
    { downstreamAt: null },
  );
}

export function findDownstreamThreads(
  db: Knex,
  route: string,
): Promise<ThreadRecord[]> {
  return threadsTable.find(db, { route, topic: 'downstream', closedAt: null });
}

export async function closeThreads(
  tx: Knex.Transaction,
  ids: number[],
  now: number,
): Promise<ThreadRecord[]> {
  await threadsTable.update(tx, { id: ids }, { closedAt: now });
  return threadsTable.find(tx, { id: ids });
}
