import {
  isInFlight,
  type CheckList,
  type Dashboard,
  type Incident,
  type Run,
  type Summary,
} from 'backstage-plugin-data-refresh-common/internal';
import { SECOND } from '../format/time';

const QUEUED = 2 * SECOND;
const RUNNING = 6 * SECOND;
const SENDING = 6 * SECOND;
const BUSY_LIST = 10 * SECOND;
export const AT_REST = 60 * SECOND;

/** While the backend does not answer. */
export const AFTER_FAILURE = BUSY_LIST;
/** A busy portal signals every second, which is too often to follow. */
export const AFTER_SIGNAL = 2 * SECOND;

/** Looks again just after a deadline, so that nothing stays green past it. */
function paceUntil(
  deadline: string | null,
  now: number,
  quickest: number = BUSY_LIST,
): number {
  const wait = deadline ? Date.parse(deadline) - now : Infinity;
  return wait < -AT_REST
    ? AT_REST
    : Math.min(Math.max(wait + SECOND, quickest), AT_REST);
}

/** The polling interval for a run that is on screen by itself. */
export function paceOfRun(run: Run | null): number {
  if (!run || !isInFlight(run)) {
    return AT_REST;
  }
  return run.status === 'queued' ? QUEUED : RUNNING;
}

/** In a list, only the runs that a person is waiting for are followed closely. */
export function paceOfRuns(runs: Run[]): number {
  const paces = runs
    .filter(isInFlight)
    .map(run =>
      run.trigger === 'on_demand' || run.cancelRequested
        ? paceOfRun(run)
        : BUSY_LIST,
    );
  return Math.min(AT_REST, ...paces);
}

export function paceOfDashboards(dashboards: Dashboard[], now: number): number {
  return Math.min(
    paceOfRuns(dashboards.flatMap(({ activeRun }) => activeRun ?? [])),
    ...dashboards.map(({ verdict, staleAt }) =>
      paceUntil(verdict === 'up_to_date' ? staleAt : null, now),
    ),
  );
}

export function paceOfChecks(
  { items, inProgress }: CheckList,
  now: number,
): number {
  return Math.min(
    inProgress ? QUEUED : AT_REST,
    ...items.map(({ nextCheckAt }) => paceUntil(nextCheckAt, now)),
  );
}

/** Looks again soon while a message is about to be tried. */
export function paceOfIncidents(
  incidents: Pick<Incident, 'deliveries'>[],
  now: number,
): number {
  const isSending = incidents
    .flatMap(({ deliveries }) => deliveries)
    .some(
      ({ state, nextAttemptAt, createdAt }) =>
        state === 'pending' &&
        Math.abs(Date.parse(nextAttemptAt ?? createdAt) - now) < AT_REST,
    );
  return isSending ? SENDING : AT_REST;
}

export function paceOfSummary(summary: Summary, entity?: string): number {
  // A portal with no dashboards is being set up, by someone who is watching.
  if (summary.total === 0 && !entity) {
    return BUSY_LIST;
  }
  const now = Date.parse(summary.now);
  return Math.min(
    summary.inProgress > 0 ? BUSY_LIST : paceUntil(summary.nextRunAt, now),
    paceUntil(summary.changesAt, now, AFTER_SIGNAL),
    paceOfDashboards(summary.attention.items, now),
  );
}
