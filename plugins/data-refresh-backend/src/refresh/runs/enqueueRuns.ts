import type { RunTrigger } from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { keyBy } from 'lodash';
import { toIso } from '../../platform/time';
import { findDashboards } from '../../verdict/dashboards/DashboardRecord';
import { askNow } from '../../verdict/status/askNow';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import { runsTable, type RunRecord } from './RunRecord';

export interface RunRequest {
  dashboardId: number;
  trigger: RunTrigger;
  slotAt?: number;
  startedBy?: string;
  waived?: boolean;
  /** Runs the due checks that read this source, instead of a refresh. */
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

type Draft = Pick<
  RunRecord,
  'dashboardId' | 'kind' | 'trigger' | 'source' | 'location'
> &
  Partial<RunRecord>;

/** A queued run, which has no id until it is stored. */
export function newRun(draft: Draft): RunRecord {
  return runsTable.create({
    id: undefined,
    purpose: 'refresh',
    status: 'queued',
    priority: PRIORITIES[draft.trigger],
    attempt: 1,
    counting: 'read',
    stages: [],
    streams: [],
    samples: [],
    warnings: [],
    ...draft,
  });
}

/** Stores queued runs, one at most for each dashboard. */
async function insertRuns(db: Knex, drafts: Draft[]): Promise<RunRecord[]> {
  const runs = drafts.map(newRun);
  const inserted = keyBy(
    await runsTable.insert(db, runs, 'id', 'dashboardId'),
    'dashboardId',
  );
  return runs.map(run => ({ ...run, id: inserted[run.dashboardId].id }));
}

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
    await findDashboards(tx, { id: ids }, 'id', 'source', 'location'),
    'id',
  );

  const drafts = requests.map((request): Draft => {
    const { dashboardId, trigger, slotAt, startedBy, checksOn } = request;
    const status = locked.get(dashboardId);
    const { source, location } = dashboards[dashboardId];
    return {
      dashboardId,
      purpose: checksOn ? 'check' : 'refresh',
      kind: checksOn ? 'queried' : status.kind,
      number: checksOn ? 0 : status.runCount + 1,
      trigger,

      startedBy: startedBy ?? null,
      source: checksOn ?? source!,
      location,
      version: status.version!,
      slotAt: slotAt ?? null,
      queuedAt: now,
      waived: request.waived ?? false,
      stages: [{ stage: 'queued', startedAt: toIso(now) }],
    };
  });

  const runs = await insertRuns(tx, drafts);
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
