import { OWNER } from 'backstage-plugin-data-refresh-common/internal';
import type { ProjectRecord } from '../../discovery/records';
import { hashOf } from '../../platform/hashOf';
import { DAY, hasCome, HOUR, MINUTE } from '../../platform/time';
import {
  goesWithRuns,
  isMonitor,
  type CheckRecord,
} from '../../refresh/checks/CheckRecord';
import { isBad, messageOf, stateOf } from '../../refresh/checks/checkState';
import { isOutage } from '../../refresh/runs/failures';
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
  whyFailing,
} from '../../verdict/status/sentences';
import type { Status } from '../../verdict/status/Status';
import {
  isSwitchedOff,
  raisesAlarm,
  standsInFor,
  type UpstreamState,
} from '../../verdict/status/verdict';
import { describeFailed, nameCheck } from './checkWords';
import type { FailedParts, TroubleKind } from './records';

const BLOCKED = 'failing:check_blocked';
const DEFAULT_AFTER = 2;
/** How long a retry gets to show that one failure was a blip, once the data is stale. */
const RETRY_PATIENCE = 15 * MINUTE;

/** No trouble is kept quiet for longer, which is enough for a daily slot to have its run. */
const LONGEST_QUIET = DAY + HOUR;

/** One thing that is wrong. */
export interface Trouble {
  kind: TroubleKind;
  /** Each is announced once in an incident, for as long as it lasts. */
  key: string;
  /** Tells whether trouble that returns under the same key is the same as before. */
  cause?: string;
  /** Of a refresh that runs elsewhere. */
  parts?: FailedParts;
  /** Follows the dashboard's title. */
  headline: string;
  text: string;
  since: number;
  /** Until then the trouble opens no incident, though it keeps one open. */
  alertAt: number;
  /** Its alert waits until then, because someone already knows of it or a run may soon end it. */
  quietUntil?: number | null;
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
  /** The checks that have to pass before it has recovered. */
  badChecks: CheckRecord[];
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
  /** Which of its troubles the open incident of an upstream accounts for. */
  covered: {
    stale: boolean;
    staleForGood: boolean;
    upstream: boolean;
    /** An upstream is in trouble under maintenance, and no unflagged one is in trouble otherwise. */
    maintenance: boolean;
  };
  /** Since when some trouble has been kept quiet. */
  quietSince: number | null;
  /** Its project, if it was discovered. */
  project?: Pick<ProjectRecord, 'summarisedAt'>;
}

function ofCheck(check: CheckRecord, status: Status, now: number): Trouble[] {
  const state = stateOf(check, status, now);
  if (!isBad(state)) {
    return [];
  }
  const { name, maxAge, expiresAt, definition } = check;
  const expired = hasCome(expiresAt, now);
  const outageOf = expired ? undefined : check.result?.outageOf;
  const message = messageOf(check, state, now);
  const failure = isMonitor(definition)
    ? `An automatic monitor found that ${describeFailed(check)}.`
    : `Check "${name}" failed. ${message}`;
  // A blocking check shares the key of the run that it blocked, so publishing that data anyway sends no second alert.
  const key =
    definition.blocking && isDecisive(check) ? BLOCKED : `check:${name}`;
  const afterRun = goesWithRuns(check) ? status.quietUntil : null;
  // No check runs while its dashboard is archived, invalid or removed.
  const quietUntil = expired ? status.catchingUpUntil : afterRun;
  // After an edit, the check's earlier failure raises no alert until the check has run again.
  const rerunning = check.result?.outdated && hasCome(check.dueAt, now);
  return [
    {
      kind: 'check',
      key: outageOf ? `outage:${outageOf}` : key,
      cause: outageOf ?? state,
      headline:
        state === 'failed'
          ? describeFailed(check)
          : `${nameCheck(check)} could not be judged`,
      text: state === 'failed' ? failure : message,
      since:
        maxAge === null
          ? ((expired ? expiresAt : check.checkedAt) ?? now)
          : ageDeadline(status, maxAge),
      alertAt: 0,
      quietUntil: rerunning
        ? Math.max(expiresAt ?? 0, quietUntil ?? 0)
        : quietUntil,
      outageOf,
      check: expired ? undefined : check,
    },
  ];
}

/** Words with many digits are left out, as times and ids differ from run to run. */
function causeOf(reason: string, detail = ''): string {
  const words = detail
    .split(/\s+/)
    .filter(word => word.replace(/\D/g, '').length < 4);
  return hashOf([reason, words]);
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
  const text = whyFailing(status, run.failure!);
  const check = checks.find(
    each => blocked && each.definition.blocking && isBad(each.state),
  );
  const heldBy =
    check && isMonitor(check.definition)
      ? `new data is held back: ${describeFailed(check)}`
      : 'a check is holding back new data';
  return {
    kind: 'failing',
    key: outageOf ? `outage:${outageOf}` : `failing:${run.failure!.class}`,
    cause: outageOf ?? causeOf(text, run.failure!.detail),
    parts:
      status.worstParts?.state === 'failed' ? status.worstParts : undefined,
    headline: blocked ? heldBy : 'the refresh is failing',
    text,
    since: status.failingSince ?? now,
    alertAt: enough ? 0 : overdueAt,
    quietUntil: status.quietUntil,
    outageOf,
    check,
  };
}

function ofSchedule(status: Status, now: number): Trouble | undefined {
  const text = scheduleProblem(status);
  return text === undefined
    ? undefined
    : {
        kind: 'no_schedule',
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
    kind: 'unknown',
    key: outageOf ? `outage:${outageOf}` : 'unknown',
    cause: outageOf,
    headline: 'its status is unknown',
    text: silenceOf(status),
    since: answerDeadline(status)!,
    alertAt: (silence?.since ?? answerDeadline(status)!) + UNKNOWN_AFTER,
    outageOf,
  };
}

function ofDefinition({ dashboard }: Situation, now: number): Trouble {
  const [{ path, message }] = dashboard.problems;
  return {
    kind: 'invalid',
    key: 'invalid',
    headline: 'the definition is invalid',
    text: `${path}: ${message}`,
    since: now,
    alertAt: 0,
  };
}

/** What is wrong with the dashboard's refresh. Stale is reported only when nothing else explains it. */
function ofRefresh(situation: Situation, now: number): Trouble[] {
  const { status, covered } = situation;
  const troubles: Trouble[] = [];
  if (status.failures > 0 && !status.failureExplained) {
    troubles.push(ofFailure(situation, now));
  }
  if (isSwitchedOff(status)) {
    troubles.push({
      kind: 'switched_off',
      key: 'switched_off',
      headline: 'its schedule is switched off',
      text: SWITCHED_OFF,
      since: now,
      alertAt: 0,
    });
  }
  if (isLapsed(status, now)) {
    return troubles;
  }
  if (hasCome(answerDeadline(status), now)) {
    troubles.push(ofSilence(situation));
  }
  const unscheduled = ofSchedule(status, now);
  if (unscheduled) {
    troubles.push(unscheduled);
  }
  if (troubles.length === 0 && hasCome(status.staleAt, now)) {
    troubles.push({
      kind: 'stale',
      key: 'stale',
      headline: 'the data is stale',
      text: 'It has not refreshed as its schedule expects.',
      since: status.staleAt!,
      alertAt: covered.staleForGood ? Infinity : 0,
      quietUntil: covered.stale ? Infinity : status.catchingUpUntil,
    });
  }
  return troubles;
}

/** Whether a check's failure is the dashboard's own trouble. */
function isDecisive({ severity, definition }: CheckRecord): boolean {
  return severity === 'error' && !definition.alerts?.to;
}

/** All of the dashboard's own trouble, though its verdict shows only the worst. */
function ofDashboard(situation: Situation, now: number): Trouble[] {
  const { status, checks } = situation;
  if (!raisesAlarm(status, now)) {
    // A pause excuses a failed refresh, but not the checks that go on without one.
    return status.state === 'paused' && !status.invalid
      ? checks
          .filter(check => isDecisive(check) && !goesWithRuns(check))
          .flatMap(check => ofCheck(check, status, now))
      : [];
  }
  if (status.invalid) {
    return [ofDefinition(situation, now)];
  }
  const refresh = status.state === 'active' ? ofRefresh(situation, now) : [];
  const failure = refresh.find(({ kind }) => kind === 'failing');
  const ofChecks = checks.filter(isDecisive).flatMap(check => {
    const troubles = ofCheck(check, status, now);
    if (!failure || !goesWithRuns(check)) {
      return troubles;
    }
    // The failure already says why a check blocked the run, or could not be judged.
    // Other checks get the retry that the run gets.
    return check.state === 'error' ||
      (failure.check && check.definition.blocking)
      ? []
      : troubles.map(trouble => ({ ...trouble, alertAt: failure.alertAt }));
  });
  return failure ? [...refresh, ...ofChecks] : [...ofChecks, ...refresh];
}

function ofUpstream(
  { status, upstream, covered }: Situation,
  now: number,
): Trouble[] {
  // The upstream goes unnamed, since the recipients may not be allowed to see it.
  return standsInFor(status, upstream, now)
    ? [
        {
          kind: 'upstream',
          key: 'upstream',
          headline: 'an upstream is in trouble',
          text: 'An upstream is in trouble and no longer refreshes, or has left the catalog.',
          since: now,
          alertAt: covered.upstream ? Infinity : 0,
        },
      ]
    : [];
}

/** What was already wrong at a project's first import is in its summary, and gets a day to be put right. */
function afterImport(
  { project, quietSince }: Situation,
  trouble: Trouble,
  now: number,
): Trouble {
  const summarisedAt = project?.summarisedAt ?? now;
  const isInSummary =
    project?.summarisedAt === null ||
    (project &&
      (quietSince ?? Infinity) <= summarisedAt &&
      // Some kinds of trouble do not know when they began.
      (trouble.since <= summarisedAt || trouble.since === now));
  return isInSummary
    ? {
        ...trouble,
        quietUntil: Math.max(trouble.quietUntil ?? 0, summarisedAt + DAY),
      }
    : trouble;
}

export function isOfMonitor({ check }: Trouble): boolean {
  return !!check && isMonitor(check.definition);
}

/** Bad data upstream makes monitors fail all the way down, and the upstream's incident names those affected. */
function afterUpstream({ covered }: Situation, trouble: Trouble): Trouble {
  return covered.stale && isOfMonitor(trouble)
    ? { ...trouble, quietUntil: Infinity }
    : trouble;
}

export function concernsOf(situation: Situation, now: number): Concern[] {
  const { dashboard, status, quietSince } = situation;
  const watched = status.state === 'archived' ? [] : situation.checks;
  const bad = watched.filter(check => isBad(stateOf(check, status, now)));
  const awaited = (check: CheckRecord): boolean =>
    check.state === 'pending' && check.dueAt !== null;
  const to = dashboard.overrides?.alertsTo?.value ?? dashboard.alerts.to;
  const willBeBlocked =
    runsBySchedule(status) &&
    !isLapsed(status, now) &&
    bad.some(check => check.definition.blocking);
  const afterQuiet = (found: Trouble): Trouble => {
    const trouble = afterImport(
      situation,
      afterUpstream(situation, found),
      now,
    );
    const longest = (quietSince ?? now) + LONGEST_QUIET;
    const quietUntil = Math.min(trouble.quietUntil ?? 0, longest);
    return { ...trouble, alertAt: Math.max(trouble.alertAt, quietUntil) };
  };

  return [
    {
      check: null,
      to: status.invalid && to ? [...to, OWNER] : to,
      troubles: [
        ...ofDashboard(situation, now),
        ...ofUpstream(situation, now),
      ].map(afterQuiet),
      badChecks: bad.filter(
        check => isDecisive(check) || check.definition.blocking,
      ),
      undecided:
        willBeBlocked ||
        (!status.invalid &&
          watched.some(check => check.severity === 'error' && awaited(check))),
    },
    ...watched
      .filter(check => check.definition.alerts?.to)
      .map(check => ({
        check: check.name,
        to: check.definition.alerts!.to,
        troubles: status.invalid
          ? []
          : ofCheck(check, status, now).map(afterQuiet),
        badChecks: bad.filter(each => each === check),
        undecided: status.invalid || awaited(check),
      })),
  ];
}

/** Since when some trouble has been kept quiet. A result that is on its way is no break. */
export function quietSinceOf(
  concerns: Concern[],
  before: number | null,
  now: number,
): number | null {
  if (
    concerns.some(({ troubles }) =>
      troubles.some(({ quietUntil }) => (quietUntil ?? 0) > now),
    )
  ) {
    return before ?? now;
  }
  return concerns.some(({ undecided }) => undecided) ? before : null;
}
