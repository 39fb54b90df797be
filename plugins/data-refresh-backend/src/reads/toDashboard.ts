import type {
  Abilities,
  Dashboard,
  Run,
} from 'backstage-plugin-data-refresh-common';
import { runsBySchedule } from '../status/deadlines';
import { needsAttention, verdictOf } from '../status/verdict';
import { toIso } from '../time';
import type { Listed } from './Listed';
import { reasonFor } from './reason';

/** `runs` holds those that the status points to. */
export function toDashboard(
  { dashboard, status }: Listed,
  runs: ReadonlyMap<number | null, Run>,
  can: Abilities,
  now: number,
): Dashboard {
  const { problems } = dashboard;
  const verdict = verdictOf(status, now);
  const failure = runs.get(status.failedRunId)?.failure ?? null;
  const served = runs.get(status.servedRunId);

  return {
    entityRef: dashboard.entityRef,
    name: dashboard.name,
    title: dashboard.title,
    owner: dashboard.owner,
    source: dashboard.source,
    links: dashboard.links,
    verdict,
    needsAttention: needsAttention(status, now),
    reason: reasonFor(verdict, { status, problems, failure }),
    problems,
    schedule: status.invalid ? null : status.schedule,
    state: status.state,
    version: status.version,
    nextRunAt: toIso(status.nextRunAt),
    nextRunIsRetry: status.failures > 0 && runsBySchedule(status),
    staleAt: toIso(status.staleAt),
    lastSuccessAt: toIso(status.lastSuccessAt),
    consecutiveFailures: status.failures,
    failure,
    lastRun: runs.get(status.lastRunId) ?? null,
    activeRun: runs.get(status.activeRunId) ?? null,
    served: served?.hasSnapshot
      ? {
          runId: served.id,
          version: served.version,
          rows: served.rows ?? 0,
          datasets: served.streams.map(stream => stream.name),
          outdated: served.version !== status.version,
        }
      : null,
    can,
  };
}
