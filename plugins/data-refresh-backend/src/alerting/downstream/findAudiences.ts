import { OWNER } from 'backstage-plugin-data-refresh-common/internal';
import { groupBy, intersection, keyBy, map, memoize, min, uniq } from 'lodash';
import { isInMaintenance, isMuted } from '../../verdict/status/deadlines';
import { getStatuses } from '../../verdict/status/findStatuses';
import { holdsAlerts } from '../../verdict/status/maintenance';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import type { Status } from '../../verdict/status/Status';
import type { DependencyGraph } from '../../verdict/upstream/graph';
import { affectedBy } from '../../verdict/upstream/traceTrouble';
import type { AlertContext } from '../AlertContext';
import { findAffected } from '../incidents/affected';
import { routesReached } from '../incidents/reach';
import type { IncidentRecord } from '../incidents/records';
import { expandRoutes } from '../routing/expandRoutes';
import { followsTable } from './records';

/** Who should hear of an incident, beyond those who get its own messages. */
export interface Audience {
  incident: IncidentRecord;
  /** For each route, the ids of its dashboards that the incident affects. */
  routes: Map<string, number[]>;
  /** When the first mute or maintenance ends that has kept a dashboard out. */
  heldUntil: number | null;
}

/** Until when a dashboard's messages are held back, if they are. Infinity stands for the end of the run that follows maintenance. */
function heldUntil(status: Status, now: number): number | null {
  if (isMuted(status, now)) {
    return Date.parse(status.mute!.until);
  }
  if (isInMaintenance(status, now)) {
    return status.maintenance!.until;
  }
  return holdsAlerts(status, now) ? Infinity : null;
}

/** `graph` holds all that lies below the incidents' dashboards. */
export async function findAudiences(
  { context, tx, now, get }: LockedStatuses<AlertContext>,
  graph: DependencyGraph,
  incidents: IncidentRecord[],
): Promise<Audience[]> {
  const reaches = incidents.map(({ dashboardId }) => [
    dashboardId,
    ...map(affectedBy(get(dashboardId), graph, now), 'id'),
  ]);
  const ids = uniq(reaches.flat());
  const dashboards = keyBy(
    await findAffected(
      tx,
      ids.map(id => ({ id })),
    ),
    'id',
  );
  const follows = groupBy(
    await followsTable.find(tx, { dashboardId: ids }),
    'dashboardId',
  );
  const statuses = await getStatuses(
    tx,
    ids.filter(
      id =>
        dashboards[id] && (dashboards[id].type === 'dashboard' || follows[id]),
    ),
  );
  const reached = groupBy(
    await routesReached(tx, map(incidents, 'id')),
    'incidentId',
  );
  const ownersOf = memoize((id: number) =>
    dashboards[id].type === 'dashboard'
      ? expandRoutes(context, [OWNER], dashboards[id])
      : [],
  );

  return incidents.map((incident, index) => {
    const routes = new Map<string, number[]>();
    // The routes of an escalation are not in `told`.
    const told = [...incident.told, ...map(reached[incident.id], 'route')];
    const holds: number[] = [];
    for (const id of reaches[index]) {
      const status = statuses.get(id);
      if (!status || status.state === 'archived') {
        continue;
      }
      const until = heldUntil(status, now);
      if (until !== null) {
        holds.push(until);
        continue;
      }
      // For the incident's own dashboard, `alerts.to` decides whether the owner is told.
      const owners = id === incident.dashboardId ? [] : ownersOf(id);
      const hearing = [...told, ...owners];
      const followers = (follows[id] ?? []).filter(
        ({ ownershipRefs }) =>
          intersection(ownershipRefs, hearing).length === 0,
      );
      for (const route of [...owners, ...map(followers, 'userRef')]) {
        if (!told.includes(route)) {
          routes
            .set(route, routes.get(route) ?? [])
            .get(route)!
            .push(id);
        }
      }
    }
    return { incident, routes, heldUntil: min(holds) ?? null };
  });
}
