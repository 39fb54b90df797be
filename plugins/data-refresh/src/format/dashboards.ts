import {
  TROUBLE_VERDICTS,
  withoutMaintenance,
  type Dashboard,
  type Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Translate } from '../translation';
import { describeFailure } from './failures';
import { formatToMinute, MINUTE } from './time';
import { formatList } from './types';

const AFFECTED_NAMED = 2;

/** What keeps a dashboard's freshness line from reading as a plain update. */
export function describeActivity(
  dashboard: Dashboard,
  t: Translate,
): string | undefined {
  if (dashboard.activeRun) {
    return dashboard.activeRun.status === 'queued'
      ? t('freshness.queued')
      : t('freshness.running');
  }
  if (dashboard.verdict === 'invalid') {
    return t('freshness.invalid');
  }
  if (dashboard.verdict === 'failing') {
    return t(
      failedEarlier(dashboard) ? 'freshness.failedEarlier' : 'freshness.failed',
    );
  }
  return dashboard.state === 'active' && !dashboard.lapse
    ? undefined
    : t('freshness.stopped');
}

/** Why a dashboard needs attention: its own trouble, or else trouble upstream. */
export function troubleOf({ verdict, upstream }: Dashboard): Verdict {
  return upstream && !TROUBLE_VERDICTS.some(own => own === verdict)
    ? 'upstream_problem'
    : verdict;
}

/** Whether a blocking check held back the data of its last run. */
export function isBlocked({ verdict, failure }: Dashboard): boolean {
  return verdict === 'failing' && failure?.class === 'check_blocked';
}

/** Names an upstream that is in trouble and has been stopped, so will not mend. */
export function describeHaltedUpstream(
  { upstream }: Dashboard,
  t: Translate,
): string | undefined {
  return upstream?.causes.flatMap(({ state, title }) =>
    state === 'active' ? [] : t(`band.upstream.${state}`, { title }),
  )[0];
}

/** A good run of other parts has followed the failure of a refresh that runs elsewhere. */
function failedEarlier({ kind, failure, lastRun }: Dashboard): boolean {
  return (
    kind !== 'queried' && failure !== null && lastRun?.status === 'succeeded'
  );
}

/** The band's state line. */
export function describeTrouble(dashboard: Dashboard, t: Translate): string {
  const { verdict, consecutiveFailures: count } = dashboard;
  const [name, ...others] = dashboard.checks.failed;
  if (isBlocked(dashboard)) {
    return t('band.blocked', { count });
  }
  if (verdict === 'failing' && failedEarlier(dashboard)) {
    return t('freshness.failedEarlier');
  }
  if (verdict === 'failing') {
    return count > 1 ? t('band.streak', { count }) : t('band.firstFailure');
  }
  if (verdict === 'check_failed' && name) {
    return others.length > 0
      ? t('band.checksFailed', { name, count: others.length })
      : t('band.checkFailed', { name });
  }
  if (troubleOf(dashboard) === 'upstream_problem') {
    return describeHaltedUpstream(dashboard, t) ?? t('band.upstream.unnamed');
  }
  return verdict === 'stale' || verdict === 'unknown'
    ? t(`band.${verdict}`)
    : t(`verdict.${verdict}`);
}

/** The cause of that trouble, in a sentence. */
export function describeCause(dashboard: Dashboard, t: Translate): string {
  const { verdict, failure, problems, reason } = dashboard;
  return verdict === 'failing' && failure
    ? describeFailure(failure, t).reason
    : (problems[0]?.message ?? withoutMaintenance(reason));
}

export function describeMaintenance(
  { maintenance }: Dashboard,
  t: Translate,
): string | null {
  return (
    maintenance &&
    t('maintenance.noticeWithReason', {
      time: formatToMinute(maintenance.until),
      reason: maintenance.reason,
    })
  );
}

/** Names the first dashboards that its trouble reaches, and counts the others. */
export function describeAffected(
  { affects, affected }: Dashboard,
  t: Translate,
): string {
  const named = affected.slice(0, AFFECTED_NAMED).map(({ title }) => title);
  const count = affects - named.length;
  const others = count > 0 ? [t('band.otherAffected', { count })] : [];
  return t('band.affects', {
    dashboards: formatList([...named, ...others], t),
  });
}

/** The rows of its last good run, where they are known. */
export function rowsOf({ kind, served, lastRun }: Dashboard): number | null {
  if (kind === 'queried') {
    return served?.rows ?? null;
  }
  return lastRun?.status === 'succeeded' ? lastRun.rows : null;
}

/** Its schedule. Without one, a refresh that runs elsewhere need not be manual. */
export function knownScheduleOf({
  kind,
  schedule,
}: Dashboard): Dashboard['schedule'] {
  return kind !== 'queried' && schedule === 'manual' ? null : schedule;
}

type NextRun =
  | { kind: 'none' | 'shortly' | 'retryShortly' }
  | { kind: 'slot' | 'expected' | 'retry' | 'overdue'; at: string };

/** How to word a dashboard's next run. */
export function nextRunOf(dashboard: Dashboard, now: number): NextRun {
  const { nextRunAt: at, nextRunIsRetry } = dashboard;
  // A lapsed plan keeps its slots, but skips them.
  if (dashboard.lapse) {
    return { kind: 'none' };
  }
  if (!at) {
    return { kind: nextRunIsRetry ? 'retryShortly' : 'none' };
  }
  const wait = Date.parse(at) - now;
  if (wait >= MINUTE) {
    const slot = dashboard.kind === 'queried' ? 'slot' : 'expected';
    return { kind: nextRunIsRetry ? 'retry' : slot, at };
  }
  // "Shortly" would be a false promise from a scheduler that has stopped.
  if (wait <= -MINUTE && !dashboard.activeRun) {
    return { kind: 'overdue', at };
  }
  return { kind: nextRunIsRetry ? 'retryShortly' : 'shortly' };
}
