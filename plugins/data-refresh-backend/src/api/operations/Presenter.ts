import type { Dashboard, Run } from 'backstage-plugin-data-refresh-common';
import { groupBy, uniq } from 'lodash';
import type { Caller } from '../access/Caller';
import { abilitiesOf, type Grant } from '../access/roles';
import type { Board } from '../../verdict/board/Board';
import type { Listed, BoardView } from '../../verdict/board/BoardView';
import { getCheckFacts } from '../../refresh/checks/CheckRecord';
import { tallyChecks } from '../../refresh/checks/checkState';
import type { Context } from '../../platform/Context';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import { getLapses } from '../../refresh/plans/planState';
import { toDashboard } from '../reads/toDashboard';
import { toRun } from '../reads/toRun';
import { roomInSources } from '../../refresh/runs/claimRuns';
import { getRuns, type RunRecord } from '../../refresh/runs/RunRecord';
import type { SnapshotStore } from '../../refresh/snapshots/SnapshotStore';
import { mayInherit } from '../../query/sources/mayInherit';
import { originOf } from '../../query/sources/Source';
import { standingOf } from '../reads/standings';

type Granted = Map<number, { dashboard: DashboardRecord; grant: Grant }>;

/** Turns records into replies that hold only what their caller may know. */
export class Presenter {
  constructor(
    private readonly context: Context,
    private readonly board: Board,
    private readonly snapshots: SnapshotStore,
  ) {}

  async dashboards(
    caller: Caller,
    listed: Listed[],
    now: number,
    view?: BoardView,
  ): Promise<Dashboard[]> {
    const runIds = uniq(
      listed.flatMap(({ status }) => [
        status.activeRunId,
        status.lastRunId,
        status.failedRunId,
        status.servedRunId,
      ]),
    ).filter(id => id !== null);
    const { db, sources } = this.context;
    const ids = listed.map(({ dashboard }) => dashboard.id);
    const [granted, records, kept, facts, lapses] = await Promise.all([
      this.grant(caller, listed),
      getRuns(db, runIds),
      this.snapshots.keptAmong(runIds),
      getCheckFacts(db, ids),
      getLapses(this.context, now),
    ]);
    const runs = await this.show(records, kept, granted);
    const runsById = new Map(runs.map(run => [Number(run.id), run]));
    const checks = groupBy(facts, 'dashboardId');
    const graph = view ?? (await this.board.read());

    return listed.map(each => {
      const { id, source } = each.dashboard;
      const origin = originOf(sources, source ?? '');
      return toDashboard(each, {
        ...standingOf(graph, caller, each.status, now),
        now,
        lapse: lapses.get(each.status.plan) ?? null,
        runs: runsById,
        checks: tallyChecks(
          each.status.invalid ? [] : (checks[id] ?? []),
          each.status,
          now,
        ),
        can: abilitiesOf(granted.get(id)!.grant, origin),
      });
    });
  }

  async runs(caller: Caller, runs: RunRecord[]): Promise<Run[]> {
    const [view, kept] = await Promise.all([
      this.board.read(),
      this.snapshots.keptAmong(runs.map(run => run.id)),
    ]);
    const listed = uniq(runs.map(run => run.dashboardId)).flatMap(
      id => view.get(id) ?? [],
    );
    return this.show(runs, kept, await this.grant(caller, listed));
  }

  private async grant(caller: Caller, listed: Listed[]): Promise<Granted> {
    const dashboards = listed.map(({ dashboard }) => dashboard);
    const grants = await caller.shown.grantsOn(dashboards);
    return new Map(
      dashboards.map((dashboard, index) => [
        dashboard.id,
        { dashboard, grant: grants[index] },
      ]),
    );
  }

  private async show(
    runs: RunRecord[],
    kept: Set<number>,
    granted: Granted,
  ): Promise<Run[]> {
    const { db, sources } = this.context;
    const room = runs.some(run => run.status === 'queued')
      ? await roomInSources(db, sources)
      : undefined;

    return runs.flatMap(run => {
      const { dashboard, grant } = granted.get(run.dashboardId) ?? {};
      // Its dashboard may have been removed since the run was found.
      if (!dashboard || !grant) {
        return [];
      }
      const elsewhere = sources.get(run.source)?.runner ? 'gateway' : 'runner';
      return toRun(run, {
        dashboard,
        can: abilitiesOf(grant, run),
        withheld: !mayInherit(dashboard, run, sources),
        snapshotKept: kept.has(run.id),
        waitingFor:
          (room?.get(run.source) ?? Infinity) <= 0 ? 'source' : elsewhere,
      });
    });
  }
}
