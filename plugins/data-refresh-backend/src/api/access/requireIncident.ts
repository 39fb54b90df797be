import type { Knex } from 'knex';
import type { DashboardIncident } from '../../alerting/incidents/announceAssignment';
import { findIncidentRecords } from '../../alerting/incidents/findIncidents';
import { findListed } from '../../verdict/dashboards/findListed';
import { parseId } from '../reads/cursor';
import { authorize, type Need } from './authorize';
import type { Caller } from './Caller';

/** An incident of a dashboard on which the caller may do what is needed. Otherwise rejects. */
export async function requireIncident(
  db: Knex,
  caller: Caller,
  id: string,
  need: Need,
): Promise<DashboardIncident> {
  const [incident] = await findIncidentRecords(db, {
    id: [parseId(id) ?? null],
  });
  const [listed] = incident
    ? await findListed(db, { id: incident.dashboardId })
    : [];
  const { dashboard } = await authorize(
    caller,
    listed,
    need,
    `There is no incident ${id}.`,
  );
  return { dashboard, incident };
}
