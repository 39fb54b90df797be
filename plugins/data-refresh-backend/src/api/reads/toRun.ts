import type { Abilities, Run } from 'backstage-plugin-data-refresh-common';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import type { RunRecord } from '../../refresh/runs/RunRecord';
import { toIso } from '../../platform/time';

export interface RunCircumstances {
  dashboard: DashboardRecord;
  can: Abilities;
  /** What it produced belongs to an earlier holder of the dashboard's ref. */
  withheld: boolean;
  snapshotKept: boolean;
  waitingFor: NonNullable<Run['waitingFor']>;
}

export function toRun(run: RunRecord, circumstances: RunCircumstances): Run {
  const { dashboard, can, withheld, snapshotKept, waitingFor } = circumstances;
  const { failure } = run;
  // A runner stores its progress a moment after it takes the run.
  const stages =
    run.kind === 'queried' && run.startedAt !== null && run.stages.length === 1
      ? [
          ...run.stages,
          { stage: 'launching' as const, startedAt: toIso(run.startedAt) },
        ]
      : run.stages;

  return {
    id: String(run.id),
    entityRef: dashboard.entityRef,
    title: dashboard.title,
    number: run.number,
    status: run.status,
    trigger: run.trigger,
    stage: stages.at(-1)?.stage ?? null,
    stages,
    waitingFor:
      run.kind === 'queried' && run.status === 'queued' ? waitingFor : null,
    kind: run.kind,
    cancelRequested: run.cancelRequested,
    waived: run.waived,
    attempt: run.attempt,
    startedBy: run.startedBy,
    runner: run.runner,
    source: run.source,
    version: run.version,
    slotAt: toIso(run.slotAt),
    queuedAt: toIso(run.queuedAt),
    startedAt: toIso(run.startedAt),
    finishedAt: toIso(run.finishedAt),
    rows: run.rows,
    counting: run.counting,
    samples: run.samples,
    bytes: run.bytes,
    rowDelta: run.rowDelta,
    noChange: run.noChange,
    warnings: can.run && !withheld ? run.warnings : [],
    failure: failure && {
      class: failure.class,
      reason: failure.reason,
      detail: can.readData && !withheld ? failure.detail : undefined,
    },
    streams: run.streams,
    hasSnapshot: snapshotKept && !withheld,
    can,
  };
}
