import type { Verdict } from 'backstage-plugin-data-refresh-common';
import type { Status } from './Status';

/** The verdicts that call for someone to act, the most urgent first. */
export const TROUBLE: readonly Verdict[] = ['failing', 'invalid', 'stale'];

/** Whether the data can be trusted at `now`. `verdictSql` says the same in SQL. */
export function verdictOf(status: Status, now: number): Verdict {
  if (status.invalid) {
    return 'invalid';
  }
  if (status.failures > 0) {
    return 'failing';
  }
  if (status.state !== 'active') {
    return status.state;
  }
  if (!status.scheduled) {
    return 'not_scheduled';
  }
  if (status.staleAt !== null && status.staleAt <= now) {
    return 'stale';
  }
  return status.lastSuccessAt === null ? 'awaiting_first_run' : 'up_to_date';
}

export function needsAttention(status: Status, now: number): boolean {
  return status.state === 'active' && TROUBLE.includes(verdictOf(status, now));
}
