import { isEqual } from 'lodash';
import type { IncidentChange } from '../../platform/Changes';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import {
  incidentsTable,
  type Ending,
  type IncidentRecord,
  type IncidentState,
} from './records';

function emitChange(
  { context, tx }: LockedStatuses,
  entityRef: string,
  change: IncidentChange['change'],
  { key, check, causes, ending, recovered }: IncidentState,
): void {
  context.changes.emitOnCommit(tx, 'incident', {
    change,
    entityRef,
    key,
    check,
    causes,
    ending,
    recovered,
  });
}

/** Stores an incident that has opened or may have changed. */
export async function saveIncident(
  locked: LockedStatuses,
  { id: dashboardId, entityRef }: DashboardRecord,
  before: IncidentRecord | undefined,
  state: IncidentState,
  hasNews = false,
): Promise<IncidentRecord> {
  const incident = { ...before, ...state, dashboardId };
  const { id } =
    before ?? (await incidentsTable.insert(locked.tx, [incident], 'id'))[0];
  if (before && !isEqual(incident, before)) {
    await incidentsTable.update(locked.tx, { id }, incident);
  }
  if (state.closedAt) {
    emitChange(locked, entityRef, 'closed', state);
  } else if (!before || hasNews) {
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
      {
        acknowledgedAt: locked.now,
        acknowledgedBy: by,
        firstAcknowledgedAt: incident.firstAcknowledgedAt ?? locked.now,
      },
    );
    emitChange(locked, entityRef, 'acknowledged', incident);
  }
  return open.length > 0;
}

/**
 * Says what a person has done to a locked dashboard's trouble, such as dismissing
 * a failure. Its open incident then ends with these words, and not as a recovery.
 */
export async function explainEnding(
  { tx }: LockedStatuses,
  dashboardId: number,
  explanation: Omit<Ending, 'recovered'>,
): Promise<void> {
  await incidentsTable.update(
    tx,
    { dashboardId, check: null, closedAt: null },
    { explanation },
  );
}
