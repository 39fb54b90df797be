import { difference, isEqual, map } from 'lodash';
import type { IncidentChange } from '../../platform/Changes';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import { recordEvent } from './events';
import {
  incidentsTable,
  type Ending,
  type IncidentRecord,
  type IncidentState,
} from './records';

export const ACKNOWLEDGED = 'Acknowledged the incident.';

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

/** What a timeline says of the causes that an incident has gained. */
function describeNews(
  { causes }: IncidentState,
  before?: IncidentRecord,
): string {
  const added = difference(causes, before?.causes ?? []);
  return [
    ...(added.length > 0 ? added : causes),
    ...(before?.acknowledgedAt
      ? ['The incident has to be acknowledged again.']
      : []),
  ].join(' ');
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
  // An incident that opened during a mute has no new cause when it is first told.
  if (!before || (hasNews && before.announced.length > 0)) {
    await recordEvent(locked.tx, [id], locked.now, {
      type: 'cause',
      text: describeNews(state, before),
    });
  }
  if (state.closedAt) {
    emitChange(locked, entityRef, 'closed', state);
  } else if (!before || hasNews) {
    emitChange(locked, entityRef, before ? 'updated' : 'opened', state);
  }
  return { ...incident, id };
}

/** For an open incident that is not yet acknowledged. */
export async function acknowledgeIncident(
  locked: LockedStatuses,
  { entityRef }: DashboardRecord,
  incident: IncidentRecord,
  by: string,
): Promise<void> {
  const { tx, now } = locked;
  await incidentsTable.update(
    tx,
    { id: incident.id },
    {
      acknowledgedAt: now,
      acknowledgedBy: by,
      firstAcknowledgedAt: incident.firstAcknowledgedAt ?? now,
    },
  );
  await recordEvent(tx, [incident.id], now, {
    type: 'acknowledged',
    actor: by,
    text: ACKNOWLEDGED,
  });
  emitChange(locked, entityRef, 'acknowledged', incident);
}

/** Resolves to whether the dashboard has any open incident. */
export async function acknowledgeIncidents(
  locked: LockedStatuses,
  dashboard: DashboardRecord,
  by: string,
): Promise<boolean> {
  const open = await incidentsTable.find(locked.tx, {
    dashboardId: dashboard.id,
    closedAt: null,
  });
  for (const incident of open.filter(each => each.acknowledgedAt === null)) {
    await acknowledgeIncident(locked, dashboard, incident, by);
  }
  return open.length > 0;
}

export async function assignIncidents(
  { tx }: LockedStatuses,
  incidents: IncidentRecord[],
  assignee: string | null,
): Promise<void> {
  await incidentsTable.update(tx, { id: map(incidents, 'id') }, { assignee });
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
