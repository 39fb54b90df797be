import { randomUUID } from 'node:crypto';
import { durationToMillis, OWNER } from 'backstage-plugin-data-refresh-common';
import { groupBy, isEqual, max, unionBy } from 'lodash';
import type { IncidentChange } from '../../platform/Changes';
import type { Draft } from '../outbox/deliveries';
import { expandRoutes } from '../routing/expandRoutes';
import { ageDeadline, isMuted } from '../../verdict/status/deadlines';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import type { Status } from '../../verdict/status/Status';
import {
  isHalted,
  isSilent,
  needsAttention,
  standsInFor,
  troubleOf,
  verdictOf,
} from '../../verdict/status/verdict';
import { DAY, earliest } from '../../platform/time';
import {
  incidentsTable,
  type IncidentRecord,
  type IncidentState,
} from './IncidentRecord';
import {
  alertDraft,
  closingDraft,
  endingOf,
  evidenceOf,
  UNMONITORED,
  type Subject,
} from './messages';
import { newIncident, step } from './step';
import type { Threads } from './Threads';
import { concernsOf, type Concern, type Situation } from './troubles';

const REMOVED = 'removed';
const SILENT = 'silent';

/** A dashboard under review, in a transaction that holds its status. */
export interface Review extends Situation {
  locked: LockedStatuses;
  threads: Threads;
  /** Those that are open, or closed lately. */
  incidents: IncidentRecord[];
  reached: { incidentId: number; route: string }[];
  affects: Subject['affects'];
}

export function emitChange(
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

async function save(
  { locked, dashboard }: Review,
  before: IncidentRecord | undefined,
  state: IncidentState,
): Promise<IncidentRecord> {
  const { tx } = locked;
  const incident = { ...before, ...state, dashboardId: dashboard.id };
  if (!before) {
    const [{ id }]: { id: string }[] = await tx('incidents')
      .insert(incidentsTable.toRow(incident))
      .returning('id');
    emitChange(
      locked,
      dashboard.entityRef,
      state.closedAt ? 'closed' : 'opened',
      state,
    );
    return { ...incident, id: Number(id) };
  }
  if (!isEqual(incident, before)) {
    await tx('incidents')
      .where({ id: before.id })
      .update(incidentsTable.toRow(incident));
  }
  if (state.closedAt || !isEqual(state.announced, before.announced)) {
    emitChange(
      locked,
      dashboard.entityRef,
      state.closedAt ? 'closed' : 'updated',
      state,
    );
  }
  return { ...incident, id: before.id };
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

  const incident = await save(review, open, result.incident);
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

/** A dashboard that leaves the catalog must not pass for one that has recovered. */
async function announceRemoval(
  review: Review,
  subject: Subject,
): Promise<void> {
  const { locked, threads, dashboard } = review;
  const { context, now } = locked;
  const open = review.incidents.filter(incident => incident.closedAt === null);
  const own = open.find(incident => incident.check === null);
  const owners = expandRoutes(context, [OWNER], dashboard);

  for (const before of [own, ...open.filter(incident => incident !== own)]) {
    const state = before ?? {
      ...newIncident(null, randomUUID(), now, now),
      causes: [UNMONITORED],
    };
    const incident = await save(review, before, {
      ...state,
      closedAt: now,
      ending: UNMONITORED,
    });
    await threads.close(
      incident,
      closingDraft(subject, incident),
      before === own ? owners : [],
    );
  }
}

/** Brings a dashboard's incidents in line with its situation, and tells its status when to do so again. */
export async function reviewDashboard(review: Review): Promise<void> {
  const { locked, status, causes, checks, incidents } = review;
  const { context, now } = locked;
  const subject = {
    ...review,
    verdict: verdictOf(status, causes, now),
    settings: context.settings,
    now,
  };

  if (status.removedAt !== null) {
    if (status.reviewedAs !== REMOVED) {
      await announceRemoval(review, subject);
    }
    const facts = {
      openIncidents: 0,
      covering: false,
      reviewedAs: REMOVED,
      reviewAt: null,
    };
    locked.record(status.dashboardId, { type: 'reviewed', facts });
    return;
  }

  // An incident outlives the check or the route that it was about.
  const leftOver = incidents.map(({ check }) => ({
    check,
    to: undefined,
    troubles: [],
    undecided: false,
  }));
  const outcomes = [];
  for (const concern of unionBy<Concern>(
    concernsOf(review, now),
    leftOver,
    'check',
  )) {
    outcomes.push(await reviewConcern(review, subject, concern));
  }

  const openIncidents = outcomes.filter(outcome => outcome.open).length;
  const covering =
    openIncidents > 0 &&
    needsAttention(status, causes, now) &&
    !isMuted(status, now);
  const suspect = troubleOf(status, now) !== null || status.readWhileBroken;
  const deadlines = [
    status.staleAt,
    status.unknownAt,
    status.lapsesAt,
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
      covering,
      reviewedAs: [
        suspect && (isSilent(status, now) ? SILENT : 'trouble'),
        covering && 'covering',
        standsInFor(status, causes, now) && 'standing in',
      ]
        .filter(Boolean)
        .join(),
      reviewAt: earliest([
        ...outcomes.map(outcome => outcome.nextAt),
        ...deadlines.filter(time => time !== null && time > now),
      ]),
    },
  });
}

/**
 * Whether a review has changed what the incidents of dependants follow from. Trouble
 * as such has not, or a chain that recovers link by link is reviewed whole for each.
 */
export function mattersDownstream(before: Status, after: Status): boolean {
  return (
    before.covering !== after.covering ||
    before.reviewedAs.includes(SILENT) !== after.reviewedAs.includes(SILENT)
  );
}
