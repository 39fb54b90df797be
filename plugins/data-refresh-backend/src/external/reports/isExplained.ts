import type { Knex } from 'knex';
import { compact, map } from 'lodash';
import { findFailedBuilds } from '../../catalog/tables/builds';
import type { RunRecord } from '../../refresh/runs/RunRecord';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import type { Standing } from './judgeRuns';

/**
 * Whether each failed task of a job had posted failed dbt results in that run.
 * The tasks that such a run skipped follow from that failure.
 */
export async function isExplained(
  db: Knex,
  job: DashboardRecord,
  faults: Standing['faults'],
  runs: RunRecord[],
): Promise<boolean> {
  const builds = await findFailedBuilds(
    db,
    job,
    compact(map(runs, 'outsideId')),
  );
  const outsideIds = new Map(runs.map(run => [run.id, run.outsideId]));
  return faults.every(({ name, state, run }) =>
    builds.some(
      ({ dagRun, task }) =>
        dagRun === outsideIds.get(run.id) &&
        (state === 'skipped' || task === name),
    ),
  );
}
