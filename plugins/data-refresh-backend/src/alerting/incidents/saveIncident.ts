import { isEqual } from 'lodash';
import type { IncidentChange } from '../../platform/Changes';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import {
  incidentsTable,
  type IncidentRecord,
  type IncidentState,
} from './records';

function emitChange(
  { context, tx }: LockedStatuses,
  entityRef: string,
  change: IncidentChange['change'],
  { key, check, causes, ending }: IncidentState,
): void {
  context.changes.emitOnCommit(tx, 'incident', {
    change,
    entityRef,
    key,
    check,
    causes,
    ending,
  });
}

/** Stores an incident that has opened or may have changed. */
export async function saveIncident(
  locked: LockedStatuses,
  { id: dashboardId, entityRef }: DashboardRecord,
  before: IncidentRecord | undefined,
  state: IncidentState,
): Promise<IncidentRecord> {
  const incident = { ...before, ...state, dashboardId };
  const { id } =
    before ?? (await incidentsTable.insert(locked.tx, [incident], 'id'))[0];
  if (before && !isEqual(incident, before)) {
    await incidentsTable.update(locked.tx, { id }, incident);
  }
  if (state.closedAt) {
    emitChange(locked, entityRef, 'closed', state);
  } else if (!isEqual(state.announced, before?.announced)) {
    emitChange(locked, entityRef, before ? 'updated' : 'opened', state);
  }
  return { ...incident, id };
}

/** Resolves to whether the dashboard has any open incident. */
export async function acknowledgeIncidents(
  locked: LockedStatuses,
  { id: dashboardId, entityRef }: DashboardRecord,
  by: string,
): Promise<boolean> {
  const open = await incidentsTable.find(locked.tx, {
    dashboardId,
    closedAt: null,
  });
  for (const incident of open.filter(each => each.acknowledgedAt === null)) {
    await incidentsTable.update(
      locked.tx,
      { id: incident.id },
      { acknowledgedAt: locked.now, acknowledgedBy: by },
    );
    emitChange(locked, entityRef, 'acknowledged', incident);
  }
  return open.length > 0;
}
