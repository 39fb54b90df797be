import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import type { AlertContext } from '../AlertContext';
import { post, type Draft } from '../outbox/deliveries';
import { pageLink } from '../pageLink';
import { mayBeNamed } from './affected';
import { membersTable, openThread, type IncidentRecord } from './records';
import { listed } from './sharedMessages';

/** A user of the catalog, with the groups that they are a member of. */
export interface Assignee {
  ref: string;
  groups: string[];
}

export interface DashboardIncident {
  dashboard: DashboardRecord;
  incident: IncidentRecord;
}

function assignmentDraft(
  context: AlertContext,
  { ref, groups }: Assignee,
  by: string,
  assigned: DashboardIncident[],
): Omit<Draft, 'key'> {
  const named = assigned.filter(({ dashboard }) =>
    [ref, ...groups].some(route => mayBeNamed(context, dashboard, route)),
  );

  const only = assigned.length === 1 ? named.at(0) : undefined;
  const what =
    assigned.length === 1
      ? 'An incident is'
      : `${assigned.length} incidents are`;
  return {
    type: 'notice',
    title: `${what} assigned to you${only ? `: ${only.dashboard.title}` : ''}`,
    lines: [
      `Assigned by ${by}.`,
      ...listed(
        named.map(
          ({ dashboard, incident }) =>
            `${dashboard.title}: ${incident.causes[0]}`,
        ),
      ),
      ...(named.length < assigned.length
        ? [
            'This message names only dashboards whose alerts go to you or your team. The Incidents tab shows all that you may see.',
          ]
        : []),
    ],
    link: pageLink(context.settings, {
      tab: 'incidents',
      ...(only ? { incident: String(only.incident.id) } : { assignee: 'me' }),
    }),
  };
}

/** Tells a user of all these incidents in one message, which shows in the timeline of each. */
export async function announceAssignment(
  { context, tx, now }: LockedStatuses<AlertContext>,
  assignee: Assignee,
  by: string,
  assigned: DashboardIncident[],
): Promise<void> {
  const route = assignee.ref;
  const draft = assignmentDraft(context, assignee, by, assigned);
  const { id: threadId, key } = await openThread(
    tx,
    { route, topic: 'assignment', closedAt: now },
    now,
  );
  await membersTable.insert(
    tx,
    assigned.map(({ dashboard, incident }) =>
      membersTable.create({
        threadId,
        incidentId: incident.id,
        type: dashboard.type,
        line: dashboard.title,
        // No further message follows in this thread.
        ending: dashboard.title,
      }),
    ),
  );
  await post(tx, { route, threadId }, { ...draft, key }, now);
}
