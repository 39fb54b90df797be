import type {
  Dashboard,
  DashboardDetail,
  DashboardsQuery,
  Diagnosis,
  Facets,
  Lineage,
  Page,
  ScopeQuery,
  Summary,
} from 'backstage-plugin-data-refresh-common';
import { intersection } from 'lodash';
import type { AlertContext } from '../../alerting/AlertContext';
import { askSoon } from '../../external/watch/pollPace';
import { MINUTE, toIso } from '../../platform/time';
import { getLapses } from '../../refresh/plans/planState';
import { getRuns } from '../../refresh/runs/RunRecord';
import { sumUsage } from '../../refresh/runs/usage';
import type { SourceContext } from '../../refresh/SourceContext';
import { readHeartbeat } from '../../sweep/heartbeat';
import type { Board } from '../../verdict/board/Board';
import { getDatasets } from '../../verdict/dashboards/versions';
import type { Need } from '../access/authorize';
import type { Caller } from '../access/Caller';
import { pageAt } from '../reads/cursor';
import { diagnose } from '../reads/diagnose';
import { facetsOf, filterDashboards } from '../reads/filterDashboards';
import { firstBy } from '../reads/sortDashboards';
import { lineageOf } from '../reads/lineage';
import { chainOf } from '../reads/standings';
import { tallyDashboards } from '../reads/tallyDashboards';
import { toSettings } from '../reads/toDashboard';
import type { FollowOperations } from './FollowOperations';
import type { Presenter } from './Presenter';
import { completeOwners, resolveScope } from './scope';

const BAND_SIZE = 3;
const PAGE_SIZE = 50;

function ownersOf(
  caller: Caller,
  query: DashboardsQuery,
): string[] | undefined {
  const owners = completeOwners(query.owner);
  return query.mine
    ? intersection(caller.ownershipRefs, owners ?? caller.ownershipRefs)
    : owners;
}

/** Reads dashboards and their verdicts, as they stand at the moment of asking. */
export class DashboardOperations {
  constructor(
    private readonly context: SourceContext & AlertContext,
    private readonly board: Board,
    private readonly presenter: Presenter,
    private readonly follows: FollowOperations,
  ) {}

  async summary(caller: Caller, query: ScopeQuery): Promise<Summary> {
    const { scope, links } = await resolveScope(caller, query.entity);
    const view = await this.board.read();
    const { now } = view;
    const assessed = view.in(scope);
    const tally = tallyDashboards(assessed);
    const { all: needy, counts } = tally.attention;
    const band = firstBy(view, needy, 'problems', BAND_SIZE, caller.visible);
    const [items, heartbeat, lapses, admin] = await Promise.all([
      this.presenter.dashboards(caller, view, band),
      readHeartbeat(this.context),
      getLapses(this.context, now),
      caller.shown.isAdmin(),
    ]);

    return {
      now: toIso(now),
      total: assessed.length,
      counts: tally.counts,
      states: tally.states,
      types: tally.types,
      inProgress: tally.inProgress,
      attention: { total: needy.length, counts, items },
      lapses: [...lapses.values()]
        .map(lapse => ({
          ...lapse,
          dashboards: tally.stopped.get(lapse.plan) ?? 0,
        }))
        .filter(lapse => lapse.dashboards > 0),
      admin,
      changesAt: toIso(tally.changesAt),
      nextRunAt: toIso(tally.nextRunAt),
      scheduler: { ...heartbeat, lastSweepAt: toIso(heartbeat.lastSweepAt) },
      unresolvedLinks: links.filter(
        ref => !assessed.some(({ dashboard }) => dashboard.entityRef === ref),
      ),
    };
  }

  async facets(caller: Caller, query: ScopeQuery): Promise<Facets> {
    const { scope } = await resolveScope(caller, query.entity);
    return facetsOf((await this.board.read()).in(scope));
  }

  async list(caller: Caller, query: DashboardsQuery): Promise<Page<Dashboard>> {
    const { scope } = await resolveScope(caller, query.entity);
    const followed = query.following && (await this.follows.followedBy(caller));
    const view = await this.board.read();
    const listed = followed
      ? view.in(scope).filter(({ dashboard }) => followed.has(dashboard.id))
      : view.in(scope);
    const found = filterDashboards(listed, {
      ...query,
      owner: ownersOf(caller, query),
    });
    const page = pageAt({ limit: PAGE_SIZE, ...query }, found.length, count =>
      firstBy(view, found, query.sort ?? 'problems', count, caller.visible),
    );
    return {
      ...page,
      items: await this.presenter.dashboards(caller, view, page.items),
    };
  }

  async get(
    caller: Caller,
    entityRef: string,
    need: Need = 'see',
  ): Promise<DashboardDetail> {
    const { context } = this;
    const { dashboard, status } = await caller.require(entityRef, need);
    const [shown, [datasets], { rows, bytes }] = await Promise.all([
      this.presenter.dashboard(caller, dashboard.id),
      getDatasets(context.db, [status]),
      sumUsage(context, [dashboard.id]),
    ]);
    await askSoon(context, status, MINUTE);
    return {
      ...shown,
      // The last valid version may have been declared by another file.
      datasets: status.invalid ? [] : datasets,
      target: status.invalid ? null : dashboard.target,
      settings: toSettings(context, dashboard),
      totals: { rows, bytes },
    };
  }

  async lineage(caller: Caller, entityRef: string): Promise<Lineage> {
    const { dashboard } = await caller.require(entityRef);
    return lineageOf(await this.board.read(), caller, dashboard.id);
  }

  async diagnosis(caller: Caller, entityRef: string): Promise<Diagnosis> {
    const {
      dashboard: { id },
      status,
    } = await caller.require(entityRef);
    const [served] = await getRuns(this.context.db, [status.servedRunId]);
    const shown = await this.presenter.dashboard(caller, id);
    const view = await this.board.read();
    return diagnose(
      view.require(id),
      shown,
      served,
      chainOf(view, caller, id),
      view.now,
    );
  }
}
