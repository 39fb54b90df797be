import type { Dataset } from 'backstage-plugin-data-refresh-common';
import { groupBy, keyBy } from 'lodash';
import { getChecks, type CheckRecord } from '../checks/CheckRecord';
import type { Context } from '../../platform/Context';
import { batched } from '../../platform/database/batched';
import { anyOf } from '../../platform/database/dialect';
import type { RunRecord } from '../runs/RunRecord';
import type { Snapshot } from '../snapshots/Snapshot';
import type { SnapshotStore } from '../snapshots/SnapshotStore';
import { findCauses } from '../../verdict/upstream/assess';
import { finishRuns, type Finish } from './finishRuns';

/** What a run is to do. */
export interface Instructions {
  timeout: number;
  datasets: Dataset[];
  upstreamBroken: boolean;
}

/** How its dashboard stands once the data has been read. */
export interface CurrentState {
  version: number;
  served: Snapshot[];
  checks: CheckRecord[];
  upstreamBroken: boolean;
}

/** Where a runner's jobs deal with the database. Those that come together are served together. */
export class JobQueries {
  constructor(
    private readonly context: Context,
    private readonly snapshots: SnapshotStore,
  ) {}

  /** Nothing, for a run of checks that was closed meanwhile and so is gone. */
  readonly instructions = batched(
    async (runs: RunRecord[]): Promise<(Instructions | undefined)[]> => {
      const { db, settings } = this.context;
      const [rows, broken] = await Promise.all([
        db('runs')
          .join('dashboards', 'dashboards.id', 'runs.dashboard_id')
          .join('versions', {
            'versions.dashboard_id': 'runs.dashboard_id',
            'versions.number': 'runs.version',
          })
          .where(
            anyOf(
              db,
              'runs.id',
              runs.map(run => run.id),
            ),
          )
          .select<{ id: string; timeout: string | null; datasets: string }[]>(
            'runs.id',
            'timeout',
            'datasets',
          ),
        this.haveBrokenUpstreams(runs),
      ]);
      const byRun = keyBy(rows, 'id');
      return runs.map(
        ({ id }, index) =>
          byRun[id] && {
            timeout: Math.min(
              Number(byRun[id].timeout ?? Infinity),
              settings.timeout,
            ),
            datasets: JSON.parse(byRun[id].datasets),
            upstreamBroken: broken[index],
          },
      );
    },
  );

  readonly currentState = batched(
    async (runs: RunRecord[]): Promise<CurrentState[]> => {
      const { db } = this.context;
      const ids = runs.map(run => run.dashboardId);
      const [rows, allChecks, broken] = await Promise.all([
        db('status')
          .where(anyOf(db, 'dashboard_id', ids))
          .select<
            {
              dashboard_id: number;
              version: number;
              served_run_id: number | null;
            }[]
          >('dashboard_id', 'version', 'served_run_id'),
        getChecks(db, ids),
        this.haveBrokenUpstreams(runs),
      ]);
      const statuses = keyBy(rows, 'dashboard_id');
      const checks = groupBy(allChecks, 'dashboardId');
      const served = groupBy(
        await this.snapshots.ofRuns(
          db,
          rows.map(row => row.served_run_id),
        ),
        'dashboardId',
      );
      return ids.map((id, index) => ({
        version: statuses[id].version,
        served: served[id] ?? [],
        checks: checks[id] ?? [],
        upstreamBroken: broken[index],
      }));
    },
  );

  readonly finish = batched<Finish, void>(async finishes => {
    await finishRuns(this.context, this.snapshots, finishes);
    return [];
  });

  private async haveBrokenUpstreams(runs: RunRecord[]): Promise<boolean[]> {
    const { db, clock } = this.context;
    const ids = runs.map(run => run.dashboardId);
    return (await findCauses(db, ids, clock())).map(
      causes => causes.length > 0,
    );
  }
}
