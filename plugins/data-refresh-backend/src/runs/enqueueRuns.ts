import type { RunTrigger } from 'backstage-plugin-data-refresh-common';
import { keyBy } from 'lodash';
import { anyOf } from '../database/dialect';
import type { Row } from '../database/Table';
import { askNow } from '../status/askNow';
import type { Ledger } from '../status/reconcile';
import { toIso } from '../time';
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

/** Queues a run for each of some valid dashboards that have none in flight. */
export async function enqueueRuns(
  ledger: Ledger,
  requests: RunRequest[],
): Promise<RunRecord[]> {
  if (requests.length === 0) {
    return [];
  }
  const { tx, now } = ledger;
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

  const rows = requests.map(request => {
    const { dashboardId, trigger, slotAt, startedBy, checksOn } = request;
    const status = ledger.get(dashboardId);
    const { source, location } = dashboards[dashboardId];
    return runsTable.toRow({
      dashboardId,
      purpose: checksOn ? 'check' : 'refresh',
      kind: checksOn ? 'queried' : status.kind,
      counting: 'read',
      number: checksOn ? 0 : status.runCount + 1,
      status: 'queued',
      trigger,
      priority: PRIORITIES[trigger],
      attempt: 1,
      startedBy: startedBy ?? null,
      source: checksOn ?? source,
      location,
      version: status.version!,
      slotAt: slotAt ?? null,
      queuedAt: now,
      cancelRequested: false,
      waived: request.waived ?? false,
      restricted: false,
      stages: [{ stage: 'queued', startedAt: toIso(now) }],
      streams: [],
      samples: [],
      warnings: [],
    });
  });

  const inserted: Row[] = await tx('runs').insert(rows).returning('*');
  const runs = inserted.map(runsTable.fromRow);
  for (const run of runs) {
    ledger.record(
      run.dashboardId,
      run.purpose === 'check'
        ? { type: 'checks', facts: { checkRunId: run.id } }
        : { type: 'queued', runId: run.id },
    );
    if (run.kind === 'watched') {
      askNow(ledger, run.dashboardId);
    }
  }
  return runs;
}
