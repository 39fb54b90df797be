import { MinuteCount, type Clock } from '../../platform/time';
import { isBad } from '../../refresh/checks/checkState';
import { isFinal } from '../reports/mergeReport';
import type { Report } from '../reports/Report';

/** Each kind is counted apart, so that no ending is refused for the progress before it, and no failure for the successes. */
const A_MINUTE = { progress: 600, ending: 6000, failure: 6000 };

export type ReportKind = keyof typeof A_MINUTE;

export function kindOfStatus(status: string): ReportKind {
  if (status === 'failed') {
    return 'failure';
  }
  return isFinal(status) ? 'ending' : 'progress';
}

export function kindOfReport({ run, checks = [] }: Report): ReportKind {
  const hasFailure =
    run?.streams?.some(({ state }) => state === 'failed') ||
    checks.some(({ state }) => isBad(state));
  return hasFailure
    ? 'failure'
    : kindOfStatus(run?.child?.state ?? run?.status ?? 'succeeded');
}

export class TooManyReportsError extends Error {
  readonly name = 'TooManyRequestsError';
  readonly statusCode = 429;
  readonly retryAfterSeconds = 60;
}

/** How many reports this replica takes for each dashboard. */
export class ReportQuota {
  private readonly received = new Map<string, MinuteCount>();

  constructor(private readonly clock: Clock) {}

  /** Counts one report, or refuses it. */
  spend(dashboardId: number, kind: ReportKind): void {
    const key = `${dashboardId} ${kind}`;
    const count = this.received.get(key) ?? new MinuteCount(this.clock);
    if (count.value >= A_MINUTE[kind]) {
      throw new TooManyReportsError(
        `One entity accepts at most ${A_MINUTE[kind]} ${kind} reports a minute.`,
      );
    }
    count.add();
    this.received.set(key, count);
  }
}
