import { hasCome, HOUR } from '../../platform/time';
import { isDriven } from './deadlines';
import type { Status } from './Status';

/** After maintenance, alerts wait at most this long for the results of what runs again. */
const PATIENCE = HOUR;

/** Whether a run, a check or a poll is due or under way. */
export function isAboutToLearn(status: Status, now: number): boolean {
  return (
    status.activeRunId !== null ||
    status.checkRunId !== null ||
    (isDriven(status) && hasCome(status.nextRunAt, now)) ||
    hasCome(status.nextCheckAt, now) ||
    hasCome(status.pollAt, now)
  );
}

/** When alerts stop waiting for what runs again after maintenance. */
export function patienceEndsAt({ maintenanceEndedAt }: Status): number | null {
  return maintenanceEndedAt === null ? null : maintenanceEndedAt + PATIENCE;
}

/** Whether alerts wait: from the start of maintenance until the sweep has ended it, and what failed has run again. */
export function holdsAlerts(status: Status, now: number): boolean {
  return (
    hasCome(status.maintenance?.from ?? null, now) ||
    ((patienceEndsAt(status) ?? 0) > now && isAboutToLearn(status, now))
  );
}
