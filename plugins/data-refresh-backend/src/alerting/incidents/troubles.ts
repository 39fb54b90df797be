import { OWNER } from 'backstage-plugin-data-refresh-common';
import { hasCome, MINUTE } from '../../platform/time';
import {
  goesWithRuns,
  type CheckRecord,
} from '../../refresh/checks/CheckRecord';
import { isBad, messageOf, stateOf } from '../../refresh/checks/checkState';
import type { RunRecord } from '../../refresh/runs/RunRecord';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import {
  ageDeadline,
  answerDeadline,
  isLapsed,
  runsBySchedule,
  UNKNOWN_AFTER,
} from '../../verdict/status/deadlines';
import {
  scheduleProblem,
  silenceOf,
  SWITCHED_OFF,
} from '../../verdict/status/sentences';
import type { Status } from '../../verdict/status/Status';
import {
  isSwitchedOff,
  raisesAlarm,
  standsInFor,
  troubleOf,
  type UpstreamState,
} from '../../verdict/status/verdict';

const DEFAULT_AFTER = 2;
/** How long a retry gets to show that one failure was a blip, once the data is stale. */
const RETRY_PATIENCE = 15 * MINUTE;

/** One thing that is wrong. */
export interface Trouble {
  /** Each is announced once in an incident. */
  key: string;
  /** Follows the dashboard's title. */
  headline: string;
  text: string;
  since: number;
  /** Until then the trouble opens no incident, though it keeps one open. */
  alertAt: number;
  /** The source that could not be connected to. */
  outageOf?: string;
  /** The check whose rows are the evidence. */
  check?: CheckRecord;
}

/** What one line of incidents is about: the dashboard, or a check with its own route. */
export interface Concern {
  check: string | null;
  /** As the definition names them, if it does. */
  to: string[] | undefined;
  troubles: Trouble[];
  /** A result is on its way, so having no trouble is not yet a recovery. */
  undecided: boolean;
}

/** All that a dashboard's incidents follow from. */
export interface Situation {
  dashboard: DashboardRecord;
  status: Status;
  checks: CheckRecord[];
  failedRun?: RunRecord;
  upstream: UpstreamState;
  /** An upstream outside its cycle has an open, unmuted incident. */
  covered: boolean;
}

function ofCheck(check: CheckRecord, status: Status, now: number): Trouble[] {
  const state = stateOf(check, status, now);
  if (!isBad(state)) {
    return [];
  }
  const { name, maxAge, expiresAt } = check;
  const expired = hasCome(expiresAt, now);
  const outageOf = expired ? undefined : check.result?.outageOf;
  const message = messageOf(check, state, now);
  return [
    {
      key: outageOf ? `outage:${outageOf}` : `check:${name}`,
      headline: `check "${name}" ${state === 'failed' ? 'failed' : 'could not be judged'}`,
      text: state === 'failed' ? `Check "${name}" failed. ${message}` : message,
      since:
        maxAge === null
          ? ((expired ? expiresAt : check.checkedAt) ?? now)
          : ageDeadline(status, maxAge),
      alertAt: goesWithRuns(check) ? (status.quietUntil ?? 0) : 0,
      outageOf,
      check: expired ? undefined : check,
    },
  ];
}

/** A query that runs out of time says nothing about its source. */
function isOutage({ failure, stages }: RunRecord): boolean {
  const connected = stages.some(({ stage }) => stage === 'reading');
  return (
    /^(connection_auth|connection_unreachable|ssl_failed|runner_unavailable)$/.test(
      failure!.class,
    ) ||
    (failure!.class === 'connection_timeout' && !connected)
  );
}

function ofFailure(
  { dashboard, status, checks, failedRun }: Situation,
  now: number,
): Trouble {
  const run = failedRun!;
  const runsAgain = runsBySchedule(status) && !isLapsed(status, now);
  // Only our own runs are retried within minutes.
  const { after = status.kind === 'queried' ? DEFAULT_AFTER : 1 } =
    dashboard.alerts;
  const enough = status.failures >= (runsAgain ? after : 1);
  const overdueAt = Math.max(
    status.staleAt ?? Infinity,
    (status.retryAt ?? 0) + RETRY_PATIENCE,
  );
  const outageOf = isOutage(run) ? run.source : undefined;
  const blocked = run.failure!.class === 'check_blocked';
  return {
    key: outageOf ? `outage:${outageOf}` : `failing:${run.failure!.class}`,
    headline: blocked
      ? 'a check is holding back new data'
      : 'the refresh is failing',
    text: run.failure!.reason,
    since: status.failingSince ?? now,
    alertAt: Math.max(enough ? 0 : overdueAt, status.quietUntil ?? 0),
    outageOf,
    check: checks.find(
      each => blocked && each.definition.blocking && isBad(each.state),
    ),
  };
}

function ofSchedule(status: Status, now: number): Trouble | undefined {
  const text = scheduleProblem(status);
  return text === undefined
    ? undefined
    : {
        key: 'no_schedule',
        headline: 'its status is unknown',
        text,
        since: now,
        // A new dashboard may be polled before the catalog has given it its upstreams.
        alertAt: status.firstSeenAt + UNKNOWN_AFTER,
      };
}

function ofSilence({ dashboard, status }: Situation): Trouble {
  const { silence } = status.watch!;
  const outageOf = silence?.shared === false ? undefined : dashboard.source!;
  return {
    key: outageOf ? `outage:${outageOf}` : 'unknown',
    headline: 'its status is unknown',
    text: silenceOf(status),
    since: answerDeadline(status)!,
    alertAt: (silence?.since ?? answerDeadline(status)!) + UNKNOWN_AFTER,
    outageOf,
  };
}

function ofDashboard(situation: Situation, now: number): Trouble[] {
  const { dashboard, status, checks, upstream, covered } = situation;
  const unlessCovered = (alertAt: number): number =>
    covered ? Infinity : alertAt;

  switch (raisesAlarm(status, now) && troubleOf(status, now)) {
    case 'invalid': {
      const [{ path, message }] = dashboard.problems;
      return [
        {
          key: 'invalid',
          headline: 'the definition is invalid',
          text: `${path}: ${message}`,
          since: now,
          alertAt: 0,
        },
      ];
    }
    case 'failing':
      return [
        ...(status.failures > 0 ? [ofFailure(situation, now)] : []),
        ...(isSwitchedOff(status)
          ? [
              {
                key: 'switched_off',
                headline: 'its schedule is switched off',
                text: SWITCHED_OFF,
                since: now,
                alertAt: 0,
              },
            ]
          : []),
      ];
    case 'unknown':
      return [ofSchedule(status, now) ?? ofSilence(situation)];
    case 'check_failed':
      // The verdict hides being stale, and the check may have gone to another route.
      return [
        ...checks
          .filter(
            check => check.severity === 'error' && !check.definition.alerts?.to,
          )
          .flatMap(check => ofCheck(check, status, now)),
        ...ofDashboard(
          {
            ...situation,
            status: { ...status, checksPassUntil: null, maxAge: null },
          },
          now,
        ),
      ];
    case 'stale':
      return [
        {
          key: 'stale',
          headline: 'the data is stale',
          text: 'It has not refreshed as its schedule expects.',
          since: status.staleAt!,
          alertAt: unlessCovered(status.catchingUpUntil ?? 0),
        },
      ];
    default:
      // The upstream goes unnamed, since the recipients may not be allowed to see it.
      return standsInFor(status, upstream, now)
        ? [
            {
              key: 'upstream',
              headline: 'an upstream is in trouble',
              text: 'Something that it depends on is in trouble, and is paused, archived or lapsed, or has left the catalog.',
              since: now,
              alertAt: unlessCovered(0),
            },
          ]
        : [];
  }
}

export function concernsOf(situation: Situation, now: number): Concern[] {
  const { dashboard, status } = situation;
  const watched = status.state === 'archived' ? [] : situation.checks;
  const awaited = (check: CheckRecord): boolean =>
    check.state === 'pending' && check.dueAt !== null;
  const to = dashboard.overrides?.alertsTo?.value ?? dashboard.alerts.to;

  return [
    {
      check: null,
      to: status.invalid && to ? [...to, OWNER] : to,
      troubles: ofDashboard(situation, now),
      undecided: watched.some(
        check =>
          check.severity === 'error' &&
          !check.definition.alerts?.to &&
          awaited(check),
      ),
    },
    ...watched
      .filter(check => check.definition.alerts?.to)
      .map(check => ({
        check: check.name,
        to: check.definition.alerts!.to,
        troubles: status.invalid ? [] : ofCheck(check, status, now),
        undecided: status.invalid || awaited(check),
      })),
  ];
}
