import { randomUUID } from 'node:crypto';
import { durationToMillis, OWNER } from 'backstage-plugin-data-refresh-common';
import { groupBy, max, unionBy } from 'lodash';
import { DAY, earliest, earliestAfter } from '../../platform/time';
import {
  ageDeadline,
  isMuted,
  nextVerdictDeadline,
} from '../../verdict/status/deadlines';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import {
  isHalted,
  needsAttention,
  standsInFor,
  verdictOf,
} from '../../verdict/status/verdict';
import { stateGivenBy } from '../../verdict/upstream/traceTrouble';
import type { AlertContext } from '../AlertContext';
import type { Draft } from '../outbox/deliveries';
import { expandRoutes } from '../routing/expandRoutes';
import {
  alertDraft,
  closingDraft,
  endingOf,
  evidenceOf,
  type Subject,
} from './messages';
import { reviewsTable, type IncidentRecord, type LastReview } from './records';
import { reviewRemoval } from './reviewRemoval';
import { saveIncident } from './saveIncident';
import { step } from './step';
import type { Threads } from './Threads';
import { concernsOf, type Concern, type Situation } from './troubles';

/** A dashboard under review, in a transaction that holds its status. */
export interface Review extends Situation {
  locked: LockedStatuses<AlertContext>;
  last: LastReview;
  threads: Threads;
  /** The open and the lately closed incidents. */
  incidents: IncidentRecord[];
  reached: { incidentId: number; route: string }[];
  affects: Subject['affects'];
}

/** Resolves to whether an incident is open afterwards, and when to look again. */
async function reviewConcern(
  review: Review,
  subject: Subject,
  concern: Concern,
): Promise<{ open: boolean; nextAt: number | null }> {
  const { locked, threads, dashboard, status } = review;
  const { context, now } = locked;
  const own = review.incidents.filter(
    incident => incident.check === concern.check,
  );
  const open = own.find(incident => incident.closedAt === null);
  const routes = expandRoutes(context, concern.to ?? [OWNER], dashboard);
  const remindEvery = dashboard.alerts.remindEvery
    ? durationToMillis(dashboard.alerts.remindEvery)
    : DAY;

  const result = step(
    open,
    {
      ...concern,
      routes,
      admins: expandRoutes(context, context.settings.admins),
      reaching: review.reached.some(
        each => each.incidentId === open?.id && routes.includes(each.route),
      ),
      muted: isMuted(status, now),
      halted: isHalted(status, now),
      remindEvery,
      lastClosedAt: max(own.map(incident => incident.closedAt)) ?? null,
      ending:
        concern.check && !isHalted(status, now)
          ? 'The check no longer fails.'
          : endingOf(subject),
      newKey: randomUUID(),
    },
    now,
  );
  if (!result.incident) {
    return { open: false, nextAt: result.nextAt };
  }

  const incident = await saveIncident(locked, dashboard, open, result.incident);
  // Rows go only where the definition itself sends them.
  const named =
    concern.to?.map(route => (route === OWNER ? dashboard.owner : route)) ?? [];
  const draftFor = (
    type: 'alert' | 'reminder',
    route: string,
    troubles = concern.troubles,
  ): Draft => ({
    ...alertDraft(type, subject, incident, troubles),
    evidence: named.includes(route) ? evidenceOf(subject, troubles) : undefined,
  });
  for (const { route, troubles } of result.alerts) {
    for (const group of Object.values(
      groupBy(troubles, trouble => trouble.outageOf ?? ''),
    )) {
      await threads.alert(
        incident,
        route,
        draftFor('alert', route, group),
        group[0].outageOf,
      );
    }
  }
  for (const route of result.reminders) {
    await threads.remind(
      incident,
      route,
      draftFor('reminder', route),
      remindEvery,
    );
  }
  if (incident.closedAt !== null) {
    await threads.close(incident, closingDraft(subject, incident));
  }
  return { open: incident.closedAt === null, nextAt: result.nextAt };
}

/** Brings a dashboard's incidents in line with its situation, and schedules the next review. */
export async function reviewDashboard(review: Review): Promise<LastReview> {
  const { locked, dashboard, status, upstream, checks, incidents, affects } =
    review;
  const { context, now } = locked;
  const subject = {
    dashboard,
    status,
    affects,
    verdict: verdictOf(status, upstream, now),
    settings: context.settings,
    now,
  };

  const { dashboardId } = status;
  if (status.removedAt !== null) {
    return reviewRemoval(review, subject);
  }

  // An incident outlives the check or the route that it was about.
  const leftOver = incidents.map(({ check }) => ({
    check,
    to: undefined,
    troubles: [],
    undecided: false,
  }));
  const lines = [];
  for (const concern of unionBy<Concern>(
    concernsOf(review, now),
    leftOver,
    'check',
  )) {
    lines.push(await reviewConcern(review, subject, concern));
  }

  const openIncidents = lines.filter(line => line.open).length;
  const gives = stateGivenBy(status, now);
  const deadlines = [
    nextVerdictDeadline(status, now),
    status.mute && Date.parse(status.mute.until),
    ...checks.map(check =>
      check.maxAge === null
        ? check.expiresAt
        : ageDeadline(status, check.maxAge),
    ),
  ];
  locked.record(status.dashboardId, {
    type: 'reviewed',
    facts: {
      openIncidents,
      reviewOnChange:
        openIncidents > 0 ||
        gives !== 'healthy' ||
        standsInFor(status, upstream, now) ||
        checks.some(check => check.definition.alerts?.to),
      reviewAt: earliest([
        ...lines.map(line => line.nextAt),
        earliestAfter(now, deadlines),
      ]),
    },
  });
  return reviewsTable.create({
    dashboardId,
    covering:
      openIncidents > 0 &&
      needsAttention(status, upstream, now) &&
      !isMuted(status, now),
    unflagged: gives === 'unflagged',
  });
}
