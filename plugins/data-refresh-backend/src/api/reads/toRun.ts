import type { Abilities, Run } from 'backstage-plugin-data-refresh-common';
import { pick } from 'lodash';
import { toIso } from '../../platform/time';
import { urlOf, type RunRecord } from '../../refresh/runs/RunRecord';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';

interface RunCircumstances {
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
    ...pick(run, 'number', 'status', 'trigger', 'kind', 'attempt', 'waived'),
    ...pick(run, 'cancelRequested', 'startedBy', 'runner', 'source', 'version'),
    ...pick(
      run,
      'rows',
      'counting',
      'samples',
      'bytes',
      'cost',
      'rowDelta',
      'noChange',
    ),
    stage: stages.at(-1)?.stage ?? null,
    stages,
    waitingFor:
      run.kind === 'queried' && run.status === 'queued' ? waitingFor : null,

    slotAt: toIso(run.slotAt),
    queuedAt: toIso(run.queuedAt),
    startedAt: toIso(run.startedAt),
    finishedAt: toIso(run.finishedAt),

    warnings: can.run && !withheld ? run.warnings : [],
    failure: failure && {
      class: failure.class,
      reason: failure.reason,
      detail: can.readData && !withheld ? failure.detail : undefined,
    },
    url: withheld ? undefined : urlOf(run),
    streams: run.streams,
    hasSnapshot: snapshotKept && !withheld,
    can,
  };
}
