import type { Knex } from 'knex';
import type { Row } from '../../platform/database/Table';
import { runsTable, type RunRecord } from '../../refresh/runs/RunRecord';
import type { Status } from '../../verdict/status/Status';
import type { ReportedFacts } from '../../verdict/status/StatusEvent';

/** The runs that another tool has reported for the target that a dashboard has now. */
export function selectOutside(
  db: Knex,
  { dashboardId, version }: Status,
): Knex.QueryBuilder {
  return db('runs')
    .where({ dashboard_id: dashboardId, version })
    .whereNotNull('outside_id');
}

export async function fetchRuns(
  query: Knex.QueryBuilder,
): Promise<RunRecord[]> {
  const rows: Row[] = await query;
  return rows.map(runsTable.fromRow);
}

/** Of two that began together, the one that failed counts as the newer. */
export const NEWEST_FIRST =
  "queued_at desc, status = 'failed' desc, outside_id desc";

/** What a dashboard's reported runs come to, whatever order they were reported in. */
export async function summarise(
  db: Knex,
  status: Status,
): Promise<{
  facts: Omit<
    ReportedFacts,
    'runCount' | 'rowsMoved' | 'bytesMoved' | 'readWhileBroken' | 'watchedUntil'
  >;
  deciding?: RunRecord;
}> {
  const newest = async (
    ...statuses: string[]
  ): Promise<RunRecord | undefined> =>
    (
      await fetchRuns(
        selectOutside(db, status)
          .whereIn('status', statuses)
          .orderByRaw(NEWEST_FIRST)
          .limit(1),
      )
    )[0];

  const good = await newest('succeeded');
  const failures: { id: string; finished_at: string }[] = await selectOutside(
    db,
    status,
  )
    .where({ status: 'failed' })
    .where('queued_at', '>=', good?.queuedAt ?? 0)
    .orderByRaw(NEWEST_FIRST)
    .select('id', 'finished_at');
  const ended = await newest('succeeded', 'failed', 'cancelled');
  const [waiting]: string[] = await db('runs')
    .where({ id: status.activeRunId, outside_id: null, finished_at: null })
    .pluck('id');
  const open = await newest('queued', 'running');

  return {
    deciding: failures.length > 0 ? await newest('failed') : good,
    facts: {
      failures: failures.length,
      failingSince:
        failures.length > 0
          ? Number(failures[failures.length - 1].finished_at)
          : null,
      failedRunId: failures.length > 0 ? Number(failures[0].id) : null,
      servedRunId: good?.id ?? null,
      lastSuccessAt: good?.finishedAt ?? null,
      lastRunId: ended?.id ?? null,
      lastRunAt: open?.queuedAt ?? ended?.finishedAt ?? null,
      lastStartAt: ended?.queuedAt ?? null,
      activeRunId: waiting ? Number(waiting) : (open?.id ?? null),
    },
  };
}
