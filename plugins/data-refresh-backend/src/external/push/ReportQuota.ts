import { MinuteCount, type Clock } from '../../platform/time';

const REPORTS_A_MINUTE = 600;

export class TooManyReportsError extends Error {
  readonly name = 'TooManyRequestsError';
  readonly statusCode = 429;
  readonly retryAfterSeconds = 60;
}

/** How many reports this replica takes for each dashboard. */
export class ReportQuota {
  private readonly received = new Map<number, MinuteCount>();

  constructor(private readonly clock: Clock) {}

  /** Counts one report, or refuses it. */
  spend(dashboardId: number): void {
    const count = this.received.get(dashboardId) ?? new MinuteCount(this.clock);
    if (count.value >= REPORTS_A_MINUTE) {
      throw new TooManyReportsError(
        `A dashboard takes ${REPORTS_A_MINUTE} reports a minute.`,
      );
    }
    count.add();
    this.received.set(dashboardId, count);
  }
}
