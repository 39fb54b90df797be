import type { Dataset } from 'backstage-plugin-data-refresh-common/internal';
import { groupBy, keyBy, map } from 'lodash';
import { batched } from '../../platform/database/batched';
import { findDashboards } from '../../verdict/dashboards/DashboardRecord';
import { getDatasets } from '../../verdict/dashboards/versions';
import { getStatuses } from '../../verdict/status/findStatuses';
import { traceStoredTrouble } from '../../verdict/upstream/traceTrouble';
import { getDeclaredChecks, type CheckRecord } from '../checks/CheckRecord';
import { getLearned, type StoredLearning } from '../monitors/records';
import { getRuns, type RunRecord } from '../runs/RunRecord';
import { getSnapshots, type Snapshot } from '../snapshots/Snapshot';
import type { SnapshotStore } from '../snapshots/SnapshotStore';
import type { SourceContext } from '../SourceContext';
import { finishRuns, type Finish } from './finishRuns';

/** What a run is to do. */
export interface Instructions {
  entityRef: string;
  timeout: number;
  datasets: Dataset[];
  monitored: boolean;
  upstreamInTrouble: boolean;
}

/** What a run's data is judged against. A run that was claimed ahead reads it before the data, and any other run after. */
export interface CurrentState {
  version: number | null;
  served: Snapshot[];
  /** The version that gave the served data. Read only while the dashboard's monitors have learned nothing. */
  servedVersion?: number | null;
  checks: CheckRecord[];
  learned: StoredLearning[];
}

/** The database queries of a runner's jobs. Jobs that ask together share each query. */
export class JobQueries {
  constructor(
    private readonly context: SourceContext,
    private readonly snapshots: SnapshotStore,
  ) {}

  /** Undefined if the run's dashboard has been deleted meanwhile. */
  readonly instructions = batched(
    async (runs: RunRecord[]): Promise<(Instructions | undefined)[]> => {
      const { db, clock, settings } = this.context;
      const ids = map(runs, 'dashboardId');
      const [found, datasets, upstreamOf] = await Promise.all([
        findDashboards(
          db,
          { id: ids },
          'id',
          'entityRef',
          'timeout',
          'monitors',
        ),
        getDatasets(db, runs),
        traceStoredTrouble(db, ids, clock()),
      ]);
      const dashboards = keyBy(found, 'id');
      return ids.map(
        (id, index) =>
          dashboards[id] && {
            entityRef: dashboards[id].entityRef,
            timeout: Math.min(
              dashboards[id].timeout ?? Infinity,
              settings.timeout,
            ),
            datasets: datasets[index],
            monitored: dashboards[id].monitors !== 'off',
            upstreamInTrouble: upstreamOf(id) !== 'healthy',
          },
      );
    },
  );

  readonly currentState = batched(
    async (runs: RunRecord[]): Promise<CurrentState[]> => {
      const { db } = this.context;
      const ids = map(runs, 'dashboardId');
      const [statuses, allChecks, allLearned] = await Promise.all([
        getStatuses(db, ids),
        getDeclaredChecks(db, ids),
        getLearned(db, ids),
      ]);
      const checks = groupBy(allChecks, 'dashboardId');
      const served = groupBy(
        await getSnapshots(db, map([...statuses.values()], 'servedRunId')),
        'dashboardId',
      );
      const learned = groupBy(allLearned, 'dashboardId');
      const servedRuns = keyBy(
        await getRuns(
          db,
          ids.map(id => (learned[id] ? null : statuses.get(id)!.servedRunId)),
        ),
        'dashboardId',
      );
      return ids.map(id => ({
        servedVersion: servedRuns[id]?.version,
        learned: learned[id] ?? [],
        version: statuses.get(id)!.version,
        served: served[id] ?? [],
        checks: checks[id] ?? [],
      }));
    },
  );

  readonly finish = batched<Finish, void>(finishes =>
    finishRuns(this.context, this.snapshots, finishes),
  );
}
