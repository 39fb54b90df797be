import type { RunTrigger } from 'backstage-plugin-data-refresh-common';
import { keyBy } from 'lodash';
import { insertRows } from '../../platform/database/bulk';
import { anyOf } from '../../platform/database/dialect';
import { askNow } from '../../verdict/status/askNow';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import { toIso } from '../../platform/time';
import { runsTable, type RunRecord } from './RunRecord';

export interface RunRequest {
  dashboardId: number;
  trigger: RunTrigger;
  slotAt?: number;
  startedBy?: string;
  waived?: boolean;
  /** Makes it a run of the due checks that read this source, and no refresh. */
  checksOn?: string;
}

/** A person who is waiting goes first, then a service, then the schedule. */
const PRIORITIES: Record<RunTrigger, number> = {
  on_demand: 0,
  api: 1,
  scheduled: 2,
  retry: 2,
  external: 2,
};

const NOT_STARTED = {
  status: 'queued',
  attempt: 1,
  counting: 'read',
  outsideId: null,
  reported: null,
  startedAt: null,
  finishedAt: null,
  runner: null,
  lease: null,
  leaseExpiresAt: null,
  cancelRequested: false,
  restricted: false,
  streams: [],
  samples: [],
  rows: null,
  bytes: null,
  rowDelta: null,
  noChange: null,
  warnings: [],
  failure: null,
} satisfies Partial<RunRecord>;

/** Queues a run for each of some valid dashboards that have none in flight. */
export async function enqueueRuns(
  locked: LockedStatuses,
  requests: RunRequest[],
): Promise<RunRecord[]> {
  if (requests.length === 0) {
    return [];
  }
  const { tx, now } = locked;
  const ids = requests.map(request => request.dashboardId);
  const dashboards = keyBy(
    await tx('dashboards')
      .where(anyOf(tx, 'id', ids))
      .select<{ id: number; source: string; location: string }[]>(
        'id',
        'source',
        'location',
      ),
    'id',
  );

  const drafts = requests.map((request): Omit<RunRecord, 'id'> => {
    const { dashboardId, trigger, slotAt, startedBy, checksOn } = request;
    const status = locked.get(dashboardId);
    const { source, location } = dashboards[dashboardId];
    return {
      ...NOT_STARTED,
      dashboardId,
      purpose: checksOn ? 'check' : 'refresh',
      kind: checksOn ? 'queried' : status.kind,
      number: checksOn ? 0 : status.runCount + 1,
      trigger,
      priority: PRIORITIES[trigger],
      startedBy: startedBy ?? null,
      source: checksOn ?? source,
      location,
      version: status.version!,
      slotAt: slotAt ?? null,
      queuedAt: now,
      waived: request.waived ?? false,
      stages: [{ stage: 'queued', startedAt: toIso(now) }],
    };
  });

  const inserted = keyBy(
    await insertRows(tx, 'runs', drafts.map(runsTable.toRow), [
      'id',
      'dashboard_id',
    ]),
    'dashboard_id',
  );
  const runs = drafts.map(draft => ({
    ...draft,
    id: Number(inserted[draft.dashboardId].id),
  }));
  for (const run of runs) {
    locked.record(
      run.dashboardId,
      run.purpose === 'check'
        ? { type: 'checks', facts: { checkRunId: run.id } }
        : { type: 'queued', runId: run.id },
    );
    if (run.kind === 'watched') {
      askNow(locked, run.dashboardId);
    }
  }
  locked.context.changes.emitOnCommit(tx, 'queued');
  return runs;
}
