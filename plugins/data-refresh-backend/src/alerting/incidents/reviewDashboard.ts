import { randomUUID } from 'node:crypto';
import {
  durationToMillis,
  OWNER,
} from 'backstage-plugin-data-refresh-common/internal';
import { groupBy, map, max, unionBy } from 'lodash';
import { DAY, earliest, earliestAfter } from '../../platform/time';
import { trustedOwnerOf } from '../../verdict/dashboards/DashboardRecord';
import {
  ageDeadline,
  isMuted,
  nextVerdictDeadline,
} from '../../verdict/status/deadlines';
import { patienceEndsAt } from '../../verdict/status/maintenance';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import {
  isHalted,
  needsAttention,
  standsInFor,
  verdictOf,
} from '../../verdict/status/verdict';
import { refreshedAt, type Reads } from '../../verdict/upstream/traceReads';
import { stateGivenBy } from '../../verdict/upstream/traceTrouble';
import type { AlertContext } from '../AlertContext';
import { announceUnheard } from '../announceUnheard';
import type { DownstreamThreads } from '../downstream/DownstreamThreads';
import { expandRoutes } from '../routing/expandRoutes';
import { describeAffected, type Affected } from './affected';
import { composeAlert, type Alert } from './Alert';
import { findDetails } from './details';
import { endingOf, updateBaselines } from './endings';
import { awaitAnswer, escalate } from './escalation';
import { excusesOf, waitsForMaintenance } from './maintenance';
import { closingDraft, passedOn, type Subject } from './messages';
import { reviewsTable, type IncidentRecord, type LastReview } from './records';
import { reviewRemoval } from './reviewRemoval';
import { saveIncident } from './saveIncident';
import { step } from './step';
import type { Threads } from './Threads';
import {
  concernsOf,
  isOfMonitor,
  quietSinceOf,
  type Concern,
  type Situation,
} from './troubles';

/** A dashboard under review, in a transaction that holds its status. */
export interface Review extends Situation {
  locked: LockedStatuses<AlertContext>;
  last: LastReview;
  threads: Threads;
  downstream: DownstreamThreads;
  /** The open and the lately closed incidents. */
  incidents: IncidentRecord[];
  reached: { incidentId: number; route: string }[];
  reads?: Reads;
  /** What lies downstream of it. It walks the graph, so it is called only when a message is sent. */
  findAffected(): Promise<Affected[]>;
}

/** Resolves to the incident that is open afterwards, and when to look again. */
async function reviewConcern(
  review: Review,
  subject: Subject,
  concern: Concern,
): Promise<{ open?: IncidentRecord; nextAt: number | null }> {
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

  const reached = review.reached.filter(each => each.incidentId === open?.id);

  const waits = waitsForMaintenance(review, concern.troubles, now);
  const muted = waits || isMuted(status, now);
  const result = step(
    open,
    {
      ...concern,
      troubles: concern.troubles.map(each =>
        waits ? { ...each, alertAt: Infinity } : each,
      ),
      routes,
      fallback: [
        ...expandRoutes(context, [OWNER], dashboard),
        ...expandRoutes(context, context.settings.admins),
      ],
      reaching: reached.some(each => routes.includes(each.route)),
      muted,
      halted: isHalted(status, now),
      remindEvery,
      lastClosedAt: max(own.map(incident => incident.closedAt)) ?? null,
      newKey: randomUUID(),
    },
    now,
  );
  if (!result.incident) {
    return { nextAt: result.nextAt };
  }

  const { troubles: standing } = concern;
  const ending =
    result.incident.closedAt === null
      ? undefined
      : endingOf(result.incident, review, now);
  const escalation = dashboard.alerts.escalate;
  const {
    wait,
    escalates,
    nextAt: escalatesAt,
  } = awaitAnswer(
    open,
    result.incident,
    { escalation, troubles: standing, muted, status },
    now,
  );
  const incident = await saveIncident(
    locked,
    dashboard,
    open,
    {
      ...result.incident,
      ...wait,
      ...(ending && { ending: ending.text, recovered: !!ending.recovered }),
      ...(standing.length > 0 && {
        baselines: updateBaselines(result.incident.baselines, concern, review),
      }),
    },
    result.news,
  );
  // Rows go only where the definition itself sends them.
  const named =
    concern.to?.map(route =>
      route === OWNER ? trustedOwnerOf(dashboard) : route,
    ) ?? [];
  const isTold =
    result.alerts.length + result.reminders.length > 0 || escalates;
  const affected = isTold ? await review.findAffected() : [];
  const details = isTold ? await findDetails(locked.tx, review) : { dashboard };
  const further = escalates
    ? expandRoutes(context, escalation!.to, dashboard)
    : [];
  const draftFor = (
    type: 'alert' | 'reminder',
    route: string,
    troubles = standing,
  ): Alert => {
    const isNamed = named.includes(route);
    const alert = composeAlert(type, { subject, incident, details }, troubles, {
      impact: describeAffected(context, affected, route),
      isNamed,
    });
    return isNamed || [...routes, ...further].includes(route)
      ? alert
      : passedOn(alert);
  };
  for (const { route, troubles } of result.alerts) {
    for (const group of Object.values(
      groupBy(troubles, trouble => trouble.outageOf ?? ''),
    )) {
      await threads.alert(
        incident,
        route,
        draftFor('alert', route, group),
        group[0].outageOf,
        group.every(isOfMonitor) ? group[0].check!.ownSource : undefined,
      );
    }
  }
  if (
    standing.length > 0 &&
    incident.announced.some(key => key.startsWith('outage:'))
  ) {
    await threads.leaveOutages(
      incident,
      map(standing, 'outageOf'),
      `${dashboard.title}: ${standing[0].headline}`,
    );
  }
  for (const route of result.reminders) {
    await threads.remind(
      incident,
      route,
      draftFor('reminder', route),
      remindEvery,
    );
  }
  if (escalates) {
    await escalate(review, incident, standing, further, route =>
      draftFor('alert', route),
    );
  }
  if (result.remind && reached.length + result.alerts.length === 0) {
    await announceUnheard(locked, dashboard, incident.openedAt);
  }
  if (!muted) {
    review.downstream.consider(incident, standing, review.checks);
  }
  if (ending) {
    await threads.close(incident, closingDraft(subject, incident, ending));
  }
  return {
    open: ending ? undefined : incident,
    nextAt: earliest([result.nextAt, escalatesAt]),
  };
}

/** Brings a dashboard's incidents in line with its situation, and schedules the next review. */
export async function reviewDashboard(review: Review): Promise<LastReview> {
  const { locked, dashboard, status, upstream, checks, incidents, reads } =
    review;
  const { context, now } = locked;
  const subject = {
    dashboard,
    status,
    verdict: verdictOf(status, upstream, now, reads),
    refreshedAt: refreshedAt(status, reads),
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
    badChecks: [],
    undecided: false,
  }));
  const concerns = concernsOf(review, now);
  const lines = [];
  for (const concern of unionBy<Concern>(concerns, leftOver, 'check')) {
    lines.push(await reviewConcern(review, subject, concern));
  }

  const openIncidents = lines.filter(line => line.open).length;
  const gives = stateGivenBy(status, now);
  const excuses = excusesOf(review, now);
  const deadlines = [
    patienceEndsAt(status),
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
        excuses.excused ||
        standsInFor(status, upstream, now) ||
        checks.some(check => check.definition.alerts?.to),
      reviewAt: earliest([
        ...lines.map(line => line.nextAt),
        earliestAfter(now, deadlines),
      ]),
    },
  });
  const hasIncident =
    lines.some(({ open }) => open && !open.reachedNobody) &&
    needsAttention(status, upstream, now);
  return reviewsTable.create({
    dashboardId,
    covering: hasIncident && !isMuted(status, now),
    holdsBack: hasIncident && dashboard.project !== null,
    unflagged: gives === 'unflagged',
    ...excuses,
    quietSince: quietSinceOf(concerns, review.quietSince, now),
  });
}
