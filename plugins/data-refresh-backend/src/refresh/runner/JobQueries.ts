import type { Dataset } from 'backstage-plugin-data-refresh-common';
import { groupBy, keyBy, map } from 'lodash';
import { batched } from '../../platform/database/batched';
import { findDashboards } from '../../verdict/dashboards/DashboardRecord';
import { getDatasets } from '../../verdict/dashboards/versions';
import { getStatuses } from '../../verdict/status/findStatuses';
import { traceStoredTrouble } from '../../verdict/upstream/traceTrouble';
import { getChecks, type CheckRecord } from '../checks/CheckRecord';
import type { RunRecord } from '../runs/RunRecord';
import { getSnapshots, type Snapshot } from '../snapshots/Snapshot';
import type { SnapshotStore } from '../snapshots/SnapshotStore';
import type { SourceContext } from '../SourceContext';
import { finishRuns, type Finish } from './finishRuns';

/** What a run is to do. */
export interface Instructions {
  entityRef: string;
  timeout: number;
  datasets: Dataset[];
  upstreamInTrouble: boolean;
}

/** How a run's dashboard stands once the data has been read. */
interface CurrentState {
  version: number | null;
  served: Snapshot[];
  checks: CheckRecord[];
  upstreamInTrouble: boolean;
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
        findDashboards(db, { id: ids }, 'id', 'entityRef', 'timeout'),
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
            upstreamInTrouble: upstreamOf(id) !== 'healthy',
          },
      );
    },
  );

  readonly currentState = batched(
    async (runs: RunRecord[]): Promise<CurrentState[]> => {
      const { db, clock } = this.context;
      const ids = map(runs, 'dashboardId');
      const [statuses, allChecks, upstreamOf] = await Promise.all([
        getStatuses(db, ids),
        getChecks(db, ids),
        traceStoredTrouble(db, ids, clock()),
      ]);
      const checks = groupBy(allChecks, 'dashboardId');
      const served = groupBy(
        await getSnapshots(db, map([...statuses.values()], 'servedRunId')),
        'dashboardId',
      );
      return ids.map(id => ({
        version: statuses.get(id)!.version,
        served: served[id] ?? [],
        checks: checks[id] ?? [],
        upstreamInTrouble: upstreamOf(id) !== 'healthy',
      }));
    },
  );

  readonly finish = batched<Finish, void>(finishes =>
    finishRuns(this.context, this.snapshots, finishes),
  );
}
