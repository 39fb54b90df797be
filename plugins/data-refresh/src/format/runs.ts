import {
  hasUnknownEnd,
  isInFlight,
  type Run,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Translate } from '../translation';
import { SECOND } from './time';

/** A slot that a lapsed plan let pass. It is no fault, and reads as a pause. */
export function isLapseSkip({ status, failure }: Run): boolean {
  return status === 'skipped' && failure?.class === 'plan_lapsed';
}

/** A run's status, or its stage while it is running. */
export function describeStatus(run: Run, t: Translate): string {
  if (isInFlight(run) && run.cancelRequested) {
    return t('run.stopping');
  }
  if (isLapseSkip(run)) {
    return t('verdict.paused');
  }
  return run.status === 'running' && run.stage
    ? t(`run.stage.${run.stage}`)
    : t(`run.status.${run.status}`);
}

/** What a queued run waits for. */
export function describeWait(run: Run, t: Translate): string | undefined {
  return run.status === 'queued' && run.waitingFor
    ? t(`run.waitingFor.${run.waitingFor}`, { source: run.source })
    : undefined;
}

/** When its latest attempt began to read, if it has and said so. */
export function readingStartOf({ stages }: Run): number | undefined {
  const at = stages.filter(({ stage }) => stage === 'reading').pop()?.startedAt;
  return at ? Date.parse(at) : undefined;
}

/**
 * Rows a second since reading began. `seenAt` is when the count was fetched:
 * a ticking clock would make the rate sag between polls.
 */
export function rowsPerSecond(run: Run, seenAt: number): number | undefined {
  const began = readingStartOf(run);
  if (began === undefined || !run.rows) {
    return undefined;
  }
  const end = run.finishedAt ? Date.parse(run.finishedAt) : seenAt;
  const elapsed = end - began;
  return elapsed > 0 ? (run.rows * SECOND) / elapsed : undefined;
}

/** How many runs succeeded, out of those that either succeeded or failed. */
export function successRatio(runs: Run[]): { succeeded: number; of: number } {
  const succeeded = runs.filter(run => run.status === 'succeeded').length;
  const failed = runs.filter(run => run.status === 'failed').length;
  return { succeeded, of: succeeded + failed };
}

/**
 * How long a finished run took, leaving out its wait in the queue if it started.
 * Null if its tool did not say when it started, or never reported its end.
 */
export function durationOf(run: Run): number | null {
  const { kind, queuedAt, startedAt, finishedAt } = run;
  const start = startedAt ?? (kind === 'queried' ? queuedAt : null);
  return start === null || hasUnknownEnd(run)
    ? null
    : Date.parse(finishedAt ?? start) - Date.parse(start);
}

/** How long a run has been running, or ran. Null unless it is known to have started. */
export function runningTimeOf(run: Run, seenAt: number): number | null {
  const end = run.finishedAt ? Date.parse(run.finishedAt) : seenAt;
  return run.startedAt && !hasUnknownEnd(run)
    ? end - Date.parse(run.startedAt)
    : null;
}
