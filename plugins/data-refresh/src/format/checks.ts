import type {
  CheckResult,
  CheckTally,
  DashboardDetail,
} from 'backstage-plugin-data-refresh-common';
import type { Translate } from '../translation';
import { describeScheduleInline } from './schedule';

/** Whether its runs only check, and so bring no data. */
export function onlyChecks({
  kind,
  datasets,
  verdict,
}: DashboardDetail): boolean {
  return kind === 'queried' && datasets.length === 0 && verdict !== 'invalid';
}

export function isBad({ state }: Pick<CheckResult, 'state'>): boolean {
  return state === 'failed' || state === 'error';
}

export function isQuietMonitor(check: CheckResult): boolean {
  return check.automatic && !isBad(check);
}

/** A monitor's severity follows from its value, so it is part of its state. */
export function describeState(
  { kind, state, severity }: CheckResult,
  t: Translate,
): string {
  if (kind === 'monitor' && state === 'pending') {
    return t('series.state.pending');
  }
  return kind === 'monitor' && state === 'failed' && severity === 'warn'
    ? t('series.state.warned')
    : t(`checks.state.${state}`);
}

function urgencyOf(check: CheckResult): number {
  if (isBad(check)) {
    return check.severity === 'error' ? 3 : 2;
  }
  return check.state === 'passed' ? 0 : 1;
}

/** Failures, warnings, pending checks and then passes, each in declared order. */
export function problemsFirst(checks: CheckResult[]): CheckResult[] {
  return [...checks].sort((a, b) => urgencyOf(b) - urgencyOf(a));
}

/** What became of the checks that do not pass. */
export function describeShortfall(
  { failed, warned, pending }: CheckTally,
  t: Translate,
): string[] {
  const counts = [
    ['failed', failed.length],
    ['warned', warned.length],
    ['pending', pending],
  ] as const;
  return counts.flatMap(([outcome, count]) =>
    count > 0 ? t(`checks.tally.${outcome}`, { count }) : [],
  );
}

/** What a check reads. One that reconciles may read two things. */
export function describeSubject(check: CheckResult, t: Translate): string {
  const { dataset, table, sources, kind } = check;
  const subjects = [
    ...(dataset ? [t('checks.reads.dataset', { name: dataset })] : []),
    ...[...new Set(sources)].map(source =>
      table
        ? t('checks.reads.table', { name: table, source })
        : t('checks.reads.source', { name: source }),
    ),
  ];
  return (
    subjects.join(', ') ||
    (table && t('checks.reads.tableAlone', { name: table })) ||
    t(kind === 'maxAge' ? 'checks.reads.clock' : 'checks.reads.run')
  );
}

export function describeTiming(
  { schedule, kind }: CheckResult,
  t: Translate,
): string {
  if (!schedule) {
    return t(kind === 'maxAge' ? 'checks.always' : 'checks.withEveryRun');
  }
  return describeScheduleInline(schedule, t);
}
