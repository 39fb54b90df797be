import type {
  Abilities,
  Dashboard,
  Run,
} from 'backstage-plugin-data-refresh-common';
import { uniq } from 'lodash';
import type { Caller } from '../access/Caller';
import { mayInherit } from '../access/roles';
import type { Context } from '../Context';
import type { DashboardRecord } from '../dashboards/DashboardRecord';
import { getListed, type Listed } from '../reads/Listed';
import { toDashboard } from '../reads/toDashboard';
import { toRun } from '../reads/toRun';
import { roomInSources } from '../runs/claimRuns';
import { getRuns, type RunRecord } from '../runs/RunRecord';
import type { SnapshotStore } from '../snapshots/SnapshotStore';

type Granted = Map<number, { dashboard: DashboardRecord; can: Abilities }>;

/** Turns records into replies that hold only what their caller may know. */
export class Presenter {
  constructor(
    private readonly context: Context,
    private readonly snapshots: SnapshotStore,
  ) {}

  async dashboards(
    caller: Caller,
    listed: Listed[],
    now: number,
  ): Promise<Dashboard[]> {
    const runIds = listed.flatMap(({ status }) => [
      status.activeRunId,
      status.lastRunId,
      status.failedRunId,
      status.servedRunId,
    ]);
    const granted = await this.grant(caller, listed);
    const runs = await this.show(
      await getRuns(this.context.db, runIds),
      granted,
    );
    const runsById = new Map(runs.map(run => [Number(run.id), run]));
    return listed.map(each =>
      toDashboard(each, runsById, granted.get(each.dashboard.id)!.can, now),
    );
  }

  async runs(caller: Caller, runs: RunRecord[]): Promise<Run[]> {
    const ids = uniq(runs.map(run => run.dashboardId));
    const listed = await getListed(this.context.db, ids);
    return this.show(runs, await this.grant(caller, listed));
  }

  private async grant(caller: Caller, listed: Listed[]): Promise<Granted> {
    const dashboards = listed.map(({ dashboard }) => dashboard);
    const abilities = await caller.abilitiesOn(dashboards);
    return new Map(
      dashboards.map((dashboard, index) => [
        dashboard.id,
        { dashboard, can: abilities[index] },
      ]),
    );
  }

  private async show(runs: RunRecord[], granted: Granted): Promise<Run[]> {
    const { db, sources } = this.context;
    const kept = await this.snapshots.keptAmong(runs.map(run => run.id));
    const room = runs.some(run => run.status === 'queued')
      ? await roomInSources(db, sources)
      : undefined;

    return runs.flatMap(run => {
      const grant = granted.get(run.dashboardId);
      // Its dashboard may have been removed since the run was found.
      if (!grant) {
        return [];
      }
      return toRun(run, {
        ...grant,
        withheld: !mayInherit(grant.dashboard, run, sources),
        snapshotKept: kept.has(run.id),
        sourceFull: (room?.get(run.source) ?? Infinity) <= 0,
      });
    });
  }
}
