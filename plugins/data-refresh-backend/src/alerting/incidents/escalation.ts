import {
  durationToMillis,
  type Escalation,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Status } from '../../verdict/status/Status';
import type { Alert } from './Alert';
import { recordEvent } from './events';
import type { IncidentRecord, IncidentState } from './records';
import type { Review } from './reviewDashboard';
import type { Trouble } from './troubles';

type Wait = Pick<IncidentState, 'waited' | 'waitingSince' | 'escalatedAt'>;

interface Circumstances {
  escalation?: Escalation;
  troubles: Trouble[];
  /** Its messages are held back, by a mute or by maintenance. */
  muted: boolean;
  status: Pick<Status, 'mute' | 'maintenance' | 'maintenanceEndedAt'>;
}

export const NOT_BEGUN: Wait = {
  waited: 0,
  waitingSince: null,
  escalatedAt: null,
};

/** When the count last resumed. A whole mute or window can pass between two reviews, as when the portal is down. */
function resumedAt(
  since: number,
  { mute, maintenanceEndedAt }: Circumstances['status'],
  now: number,
): number {
  const ends = [mute ? Date.parse(mute.until) : 0, maintenanceEndedAt ?? 0];
  return Math.max(since, ...ends.filter(end => end <= now));
}

/**
 * Counts how long an incident has gone unacknowledged, and says when that is too
 * long. Time counts only after the first alert, outside mutes and maintenance, and
 * while the trouble is more than a warning. A new cause after an acknowledgement restarts the count.
 */
export function awaitAnswer(
  before: IncidentState | undefined,
  incident: IncidentState,
  { escalation, troubles, muted, status }: Circumstances,
  now: number,
): { wait: Wait; escalates: boolean; nextAt: number | null } {
  const isAnswered = incident.acknowledgedAt !== null;
  const { waited, waitingSince, escalatedAt } =
    before?.acknowledgedAt && !isAnswered ? NOT_BEGUN : incident;
  const since = resumedAt(waitingSince ?? now, status, now);
  const until = Math.min(now, status.maintenance?.from ?? now);
  const stopped = {
    waited: waited + Math.max(0, until - since),
    waitingSince: null,
  };

  const counts =
    !isAnswered &&
    !muted &&
    escalatedAt === null &&
    incident.announced.length > 0 &&
    troubles.some(({ check }) => check?.severity !== 'warn');
  if (!counts) {
    return {
      wait: { ...stopped, escalatedAt },
      escalates: false,
      nextAt: null,
    };
  }

  const dueAt = escalation
    ? since - waited + durationToMillis(escalation.after)
    : null;
  return dueAt !== null && dueAt <= now
    ? { wait: { ...stopped, escalatedAt: now }, escalates: true, nextAt: null }
    : {
        wait: { waited, waitingSince: since, escalatedAt },
        escalates: false,
        nextAt: dueAt,
      };
}

/** Tells the routes of `alerts.escalate`. They get no reminders, but they are told when the incident closes. */
export async function escalate(
  { locked, threads, dashboard }: Review,
  incident: IncidentRecord,
  troubles: Trouble[],
  routes: string[],
  draftFor: (route: string) => Alert,
): Promise<void> {
  const why = `Nobody acknowledged the incident within ${dashboard.alerts.escalate!.after}`;
  await recordEvent(locked.tx, [incident.id], locked.now, {
    type: 'escalated',
    text:
      routes.length > 0
        ? `${why}, so it was escalated to ${routes.join(', ')}.`
        : `${why}, and no route of alerts.escalate can be used.`,
  });
  const { outageOf } = troubles[0];
  const isOutage = troubles.every(trouble => trouble.outageOf === outageOf);
  for (const route of routes) {
    const { title, lines, ...draft } = draftFor(route);
    await threads.alert(
      incident,
      route,
      {
        ...draft,
        title: `Not acknowledged: ${title}`,
        lines: [...lines, `${why}, so it is escalated to you.`],
      },
      isOutage ? outageOf : undefined,
    );
  }
}
