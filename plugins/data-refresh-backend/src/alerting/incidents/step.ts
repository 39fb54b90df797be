import { difference, keyBy, omit, pickBy, union } from 'lodash';
import { earliest, hasCome, HOUR } from '../../platform/time';
import {
  incidentsTable,
  type FailedParts,
  type IncidentState,
  type Sighting,
} from './records';
import type { Concern, Trouble } from './troubles';

/** An incident that comes back within this stays open until it has been healthy as long. */
export const HOLD = HOUR;

interface Circumstances extends Pick<
  Concern,
  'check' | 'troubles' | 'undecided'
> {
  routes: string[];
  /** Where an incident goes that reaches none of its routes. */
  fallback: string[];
  /** Whether an alert about the open incident has arrived, or may well do so. */
  reaching: boolean;
  muted: boolean;
  /** Paused, archived or lapsed: there is no healthy hour to wait for. */
  halted: boolean;
  remindEvery: number;
  lastClosedAt: number | null;
  /** The key of an incident that opens now. */
  newKey: string;
}

interface Step {
  incident?: IncidentState;
  /** For each route, the troubles that are news to it. */
  alerts: { route: string; troubles: Trouble[] }[];
  /** The routes to remind. */
  reminders: string[];
  /** It has a cause that was not announced before. */
  news?: boolean;
  /** A reminder is due, whether or not there is anyone to remind. */
  remind?: boolean;
  /** When time alone may call for another step. */
  nextAt: number | null;
}

export function newIncident(
  check: string | null,
  key: string,
  since: number,
  now: number,
): IncidentState {
  const empty = {
    causes: [],
    baselines: [],
    announced: [],
    sightings: {},
    told: [],
  };
  return omit(
    incidentsTable.create({ check, key, since, openedAt: now, ...empty }),
    'id',
    'dashboardId',
  );
}

/** Only the first few parts are named, so a new name counts only while all earlier ones are known. */
function hasSpread(before?: FailedParts, parts?: FailedParts): boolean {
  return (
    !!before &&
    !!parts &&
    (parts.count > before.count ||
      (before.names.length >= before.count &&
        difference(parts.names, before.names).length > 0))
  );
}

function sightingOf(
  { cause, parts }: Trouble,
  before: Sighting = {},
): Sighting {
  const all = (parts ?? before.parts) && {
    names: union(before.parts?.names, parts?.names),
    count: Math.max(before.parts?.count ?? 0, parts?.count ?? 0),
  };
  return pickBy({ cause, parts: all });
}

/**
 * Notes which announced troubles have gone. One that returns counts as news if
 * it was acknowledged, was gone for an hour, or now has another cause. So does
 * a failure that spreads to another part.
 */
function sight(
  before: IncidentState,
  { troubles, undecided }: Circumstances,
  now: number,
): Pick<IncidentState, 'announced' | 'sightings'> {
  const standing = keyBy(troubles, 'key');
  const isNews = (key: string): boolean => {
    const { goneAt, cause, parts } = before.sightings[key] ?? {};
    const trouble: Trouble | undefined = standing[key];
    const returned = trouble && goneAt !== undefined;
    return (
      hasSpread(parts, trouble?.parts) ||
      (returned &&
        (before.acknowledgedAt !== null ||
          now - goneAt >= HOLD ||
          cause !== trouble.cause))
    );
  };
  const gone = difference(before.announced, Object.keys(standing)).map(key => [
    key,
    { ...(!undecided && { goneAt: now }), ...before.sightings[key] },
  ]);
  return {
    announced: before.announced.filter(key => !isNews(key)),
    sightings: Object.fromEntries([
      ...gone,
      ...Object.values(standing).map(trouble => [
        trouble.key,
        sightingOf(trouble, before.sightings[trouble.key]),
      ]),
    ]),
  };
}

function whileHealthy(
  open: IncidentState,
  { halted, undecided }: Circumstances,
  now: number,
): Step {
  const silence = { alerts: [], reminders: [] };
  if (undecided) {
    return { ...silence, incident: open, nextAt: null };
  }
  const healthySince = open.healthySince ?? now;
  const closesAt = open.held && !halted ? healthySince + HOLD : now;
  return closesAt <= now
    ? {
        ...silence,
        incident: { ...open, closedAt: now, healthySince: null },
        nextAt: null,
      }
    : { ...silence, incident: { ...open, healthySince }, nextAt: closesAt };
}

/** What becomes of one line of incidents at `now`, and who is told what. */
export function step(
  open: IncidentState | undefined,
  circumstances: Circumstances,
  now: number,
): Step {
  const { troubles, muted, lastClosedAt, remindEvery } = circumstances;
  const alertable = troubles.filter(trouble => trouble.alertAt <= now);
  const nextAlertAt = earliest(
    difference(troubles, alertable).map(trouble => trouble.alertAt),
  );
  if (!open && alertable.length === 0) {
    return { alerts: [], reminders: [], nextAt: nextAlertAt };
  }
  if (open && troubles.length === 0) {
    return whileHealthy(
      { ...open, ...sight(open, circumstances, now) },
      circumstances,
      now,
    );
  }

  const before = open ?? {
    ...newIncident(
      circumstances.check,
      circumstances.newKey,
      Math.min(...alertable.map(each => each.since)),
      now,
    ),
    held: lastClosedAt !== null && now - lastClosedAt < HOLD,
  };
  const incident = {
    ...before,
    ...sight(before, circumstances, now),
    ...(before.healthySince !== null && {
      since: Math.min(...troubles.map(each => each.since)),
    }),
    healthySince: null,
    causes: troubles.map(trouble => trouble.text),
  };
  if (muted) {
    return { incident, alerts: [], reminders: [], nextAt: nextAlertAt };
  }

  const fresh = alertable.filter(
    trouble => !incident.announced.includes(trouble.key),
  );
  const newRoutes = difference(circumstances.routes, before.told);
  const reachedNobody =
    !circumstances.reaching &&
    (alertable.length > 0 ? newRoutes.length === 0 : before.reachedNobody);
  const routes = union(
    circumstances.routes,
    reachedNobody ? circumstances.fallback : [],
  );
  const alerts = routes
    .map(route => ({
      route,
      troubles: before.told.includes(route) ? fresh : alertable,
    }))
    .filter(alert => alert.troubles.length > 0);

  const news = fresh.length > 0;
  const acknowledged = before.acknowledgedAt !== null && !news;
  const remind = !acknowledged && !news && hasCome(before.remindAt, now);
  const remindAt = news || remind ? now + remindEvery : before.remindAt;
  return {
    incident: {
      ...incident,
      reachedNobody,
      remindAt,
      announced: union(
        incident.announced,
        fresh.map(trouble => trouble.key),
      ),
      told: union(
        before.told,
        alerts.map(alert => alert.route),
      ),
      ...(news && { acknowledgedAt: null, acknowledgedBy: null }),
    },
    alerts,
    news,
    remind,
    reminders: remind
      ? routes.filter(route => before.told.includes(route))
      : [],
    nextAt: earliest([nextAlertAt, acknowledged ? null : remindAt]),
  };
}
