import type {
  Abilities,
  CheckTally,
  Dashboard,
  Lapse,
  Run,
} from 'backstage-plugin-data-refresh-common';
import type { Listed } from '../../verdict/board/BoardView';
import { isMuted, runsBySchedule } from '../../verdict/status/deadlines';
import { toIso } from '../../platform/time';
import { reasonFor } from './reason';
import type { Standing } from './standings';

export interface DashboardCircumstances extends Standing {
  /** Those that the status points to. */
  runs: ReadonlyMap<number | null, Run>;
  checks: CheckTally;
  lapse: Lapse | null;
  can: Abilities;
  now: number;
}

export function toDashboard(
  { dashboard, status }: Listed,
  {
    runs,
    checks,
    can,
    lapse,
    now,
    verdict,
    needsAttention,
    upstream,
    affects,
  }: DashboardCircumstances,
): Dashboard {
  const { problems } = dashboard;
  const failure = runs.get(status.failedRunId)?.failure ?? null;
  const served = runs.get(status.servedRunId);

  return {
    entityRef: dashboard.entityRef,
    name: dashboard.name,
    title: dashboard.title,
    owner: dashboard.owner,
    source: dashboard.source,
    kind: status.kind,
    links: dashboard.links,
    verdict,
    needsAttention,
    reason: reasonFor(verdict, {
      status,
      problems,
      failure,
      checks,
      upstream,
      lapse,
    }),
    problems,
    schedule: status.invalid ? null : status.schedule,
    state: status.state,
    overridden: Object.keys(dashboard.overrides ?? {}).length > 0,
    version: status.version,
    nextRunAt: toIso(lapse ? null : status.nextRunAt),
    nextRunIsRetry: status.failures > 0 && runsBySchedule(status) && !lapse,
    staleAt: toIso(status.staleAt),
    lastSuccessAt: toIso(status.lastSuccessAt),
    consecutiveFailures: status.failures,
    failure,
    checks,
    upstream,
    affects,
    openIncidents: status.openIncidents,
    mute: isMuted(status, now) ? status.mute : null,
    lapse,
    lastRun: runs.get(status.lastRunId) ?? null,
    activeRun: runs.get(status.activeRunId) ?? null,
    served: served?.hasSnapshot
      ? {
          runId: served.id,
          version: served.version,
          rows: served.rows ?? 0,
          datasets: served.streams.map(stream => stream.name),
          runner: served.runner,
          outdated: served.version !== status.version,
        }
      : null,
    can,
  };
}
