import { difference, omit, union } from 'lodash';
import { earliest, hasCome, HOUR } from '../../platform/time';
import { incidentsTable, type IncidentState } from './records';
import type { Concern, Trouble } from './troubles';

/** An incident that comes back within this stays open until it has been healthy as long. */
export const HOLD = HOUR;

interface Circumstances extends Pick<
  Concern,
  'check' | 'troubles' | 'undecided'
> {
  routes: string[];
  /** Where an incident goes that reaches nobody. */
  admins: string[];
  /** Whether an alert about the open incident has arrived, or may well do so. */
  reaching: boolean;
  muted: boolean;
  /** Paused, archived or lapsed: there is no healthy hour to wait for. */
  halted: boolean;
  remindEvery: number;
  lastClosedAt: number | null;
  /** How it would end if it closed now. */
  ending: string;
  /** The key of an incident that opens now. */
  newKey: string;
}

interface Step {
  incident?: IncidentState;
  /** For each route, the troubles that are news to it. */
  alerts: { route: string; troubles: Trouble[] }[];
  /** The routes to remind. */
  reminders: string[];
  /** When time alone may call for another step. */
  nextAt: number | null;
}

export function newIncident(
  check: string | null,
  key: string,
  since: number,
  now: number,
): IncidentState {
  const lists = { causes: [], announced: [], told: [] };
  return omit(
    incidentsTable.create({ check, key, since, openedAt: now, ...lists }),
    'id',
    'dashboardId',
  );
}

function whileHealthy(
  open: IncidentState,
  { halted, undecided, ending }: Circumstances,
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
        incident: { ...open, closedAt: now, ending, healthySince: null },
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
    return whileHealthy(open, circumstances, now);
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
    healthySince: null,
    causes: troubles.map(trouble => trouble.text),
  };
  if (muted) {
    return { incident, alerts: [], reminders: [], nextAt: nextAlertAt };
  }

  const fresh = alertable.filter(
    trouble => !before.announced.includes(trouble.key),
  );
  const newRoutes = difference(circumstances.routes, before.told);
  const reachedNobody =
    !circumstances.reaching &&
    (newRoutes.length === 0 || alertable.length === 0);
  const routes = union(
    circumstances.routes,
    reachedNobody ? circumstances.admins : [],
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
        before.announced,
        fresh.map(trouble => trouble.key),
      ),
      told: union(
        before.told,
        alerts.map(alert => alert.route),
      ),
      ...(news && { acknowledgedAt: null, acknowledgedBy: null }),
    },
    alerts,
    reminders: remind
      ? routes.filter(route => before.told.includes(route))
      : [],
    nextAt: earliest([nextAlertAt, acknowledged ? null : remindAt]),
  };
}
