import type { Dashboard, Run } from 'backstage-plugin-data-refresh-common';
import { groupBy, uniq } from 'lodash';
import { mayInherit, originOf } from '../../query/sources/Source';
import { getCheckFacts } from '../../refresh/checks/CheckRecord';
import { tallyChecks } from '../../refresh/checks/checkState';
import { getLapses } from '../../refresh/plans/planState';
import { roomInSources } from '../../refresh/runs/leases';
import { getRuns, type RunRecord } from '../../refresh/runs/RunRecord';
import { keptAmong } from '../../refresh/snapshots/Snapshot';
import type { SourceContext } from '../../refresh/SourceContext';
import type { Board } from '../../verdict/board/Board';
import type { Assessed, BoardView } from '../../verdict/board/BoardView';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import type { Listed } from '../../verdict/dashboards/findListed';
import type { Caller } from '../access/Caller';
import { abilitiesOf, type Grant } from '../access/roles';
import { standingOf } from '../reads/standings';
import { toDashboard } from '../reads/toDashboard';
import { toRun } from '../reads/toRun';

type Granted = Map<number, { dashboard: DashboardRecord; grant: Grant }>;

/** Turns records into replies that hold only what their caller may know. */
export class Presenter {
  constructor(
    private readonly context: SourceContext,
    private readonly board: Board,
  ) {}

  async dashboard(caller: Caller, id: number): Promise<Dashboard> {
    const view = await this.board.read();
    return (await this.dashboards(caller, view, [view.require(id)]))[0];
  }

  async dashboards(
    caller: Caller,
    view: BoardView,
    listed: Assessed[],
  ): Promise<Dashboard[]> {
    // Before any wait, during which the view may move on.
    const { now } = view;
    const standings = listed.map(each => standingOf(view, caller, each));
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
      keptAmong(db, runIds),
      getCheckFacts(db, ids),
      getLapses(this.context, now),
    ]);
    const runs = await this.show(records, kept, granted);
    const runsById = new Map(runs.map(run => [Number(run.id), run]));
    const checks = groupBy(facts, 'dashboardId');

    return listed.map((each, index) => {
      const { id, source } = each.dashboard;
      const origin = originOf(sources, source ?? '');
      return toDashboard(each, {
        ...standings[index],
        now,
        timezone: this.context.settings.timezone,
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
      keptAmong(
        this.context.db,
        runs.map(run => run.id),
      ),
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
