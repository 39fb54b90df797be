import type { Knex } from 'knex';
import type { Period } from '../../platform/time';
import { incidentsTable } from './records';
import { HOLD } from './step';

/** Some incidents, with the total time that those acknowledged and those recovered took. */
export interface IncidentSums {
  incidents: number;
  acknowledged: number;
  timeToAcknowledge: number;
  recovered: number;
  timeToRecover: number;
}

/** A held incident closes only after a healthy hour, which is no part of its recovery. */
const RECOVERED_AT = `case when held and closed_at - ${HOLD} > opened_at then closed_at - ${HOLD} else closed_at end`;

const SUMS: Record<keyof IncidentSums, string> = {
  incidents: 'count(*)',
  acknowledged: 'count(first_acknowledged_at)',
  timeToAcknowledge: 'sum(first_acknowledged_at - opened_at)',
  recovered: 'count(closed_at) filter (where recovered)',
  timeToRecover: `sum(${RECOVERED_AT} - since) filter (where recovered)`,
};

/** For each dashboard, the incidents that opened in a period. */
export function sumIncidents(
  db: Knex,
  dashboardIds: number[] | 'all',
  { from, to }: Period,
): Promise<(IncidentSums & { dashboardId: number })[]> {
  return incidentsTable
    .where(db, dashboardIds === 'all' ? {} : { dashboardId: dashboardIds })
    .where('opened_at', '>=', from)
    .where('opened_at', '<', to)
    .groupBy('dashboard_id')
    .select(
      { dashboardId: 'dashboard_id' },
      ...Object.entries(SUMS).map(([name, sum]) =>
        db.raw(`cast(coalesce(${sum}, 0) as double precision) as ??`, [name]),
      ),
    );
}
