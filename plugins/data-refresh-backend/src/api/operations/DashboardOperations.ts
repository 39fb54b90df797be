import type {
  Dashboard,
  DashboardDetail,
  DashboardsQuery,
  Diagnosis,
  Facets,
  Page,
  ScopeQuery,
  Summary,
  Verdict,
} from 'backstage-plugin-data-refresh-common';
import { intersection } from 'lodash';
import type { Caller } from '../access/Caller';
import type { Board } from '../../verdict/board/Board';
import { causesOf } from '../../verdict/board/causesOf';
import type { Context } from '../../platform/Context';
import { presentSettings } from '../../catalog/overrides';
import { getDatasets } from '../../verdict/dashboards/versions';
import { askSoon } from '../../external/watch/askSoon';
import { getLapses } from '../../refresh/plans/planState';
import { parseCursor } from '../reads/cursor';
import { diagnose } from '../reads/diagnose';
import { facetsOf, filterDashboards, firstBy } from '../reads/findDashboards';
import { chainOf } from '../reads/standings';
import { tallyDashboards } from '../reads/tallyDashboards';
import { getRuns } from '../../refresh/runs/RunRecord';
import { verdictOf } from '../../verdict/status/verdict';
import { readHeartbeat } from '../../sweep/sweep';
import { MINUTE, toIso } from '../../platform/time';
import { requireDashboard, type Need } from './authorize';
import type { Presenter } from './Presenter';
import { completeRef, resolveScope } from './scope';

const BAND_SIZE = 3;
const PAGE_SIZE = 50;

function ownersOf(
  caller: Caller,
  query: DashboardsQuery,
): string[] | undefined {
  const owners = query.owner?.map(
    owner => completeRef(owner, 'group') ?? owner,
  );
  return query.mine
    ? intersection(caller.ownershipRefs, owners ?? caller.ownershipRefs)
    : owners;
}

/** Reads dashboards and their verdicts, as they stand at the moment of asking. */
export class DashboardOperations {
  constructor(
    private readonly context: Context,
    private readonly board: Board,
    private readonly presenter: Presenter,
  ) {}

  async summary(caller: Caller, query: ScopeQuery): Promise<Summary> {
    const { scope, links } = await resolveScope(caller, query.entity);
    const view = await this.board.read();
    const now = this.context.clock();
    const assessed = view.assess(scope, now);
    const tally = tallyDashboards(assessed);
    const needy = assessed.filter(each => each.needsAttention);
    const band = firstBy(needy, 'problems', BAND_SIZE);
    const [items, heartbeat, lapses, admin] = await Promise.all([
      this.presenter.dashboards(caller, band, now, view),
      readHeartbeat(this.context),
      getLapses(this.context, now),
      caller.shown.isAdmin(),
    ]);

    return {
      now: toIso(now),
      total: assessed.length,
      counts: tally.counts,
      inProgress: tally.inProgress,
      attention: { total: needy.length, items },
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
    return facetsOf(
      (await this.board.read()).assess(scope, this.context.clock()),
    );
  }

  async list(caller: Caller, query: DashboardsQuery): Promise<Page<Dashboard>> {
    const { sort = 'problems', limit = PAGE_SIZE } = query;
    const offset = parseCursor(query.cursor) ?? 0;
    const { scope } = await resolveScope(caller, query.entity);
    const view = await this.board.read();
    const now = this.context.clock();

    const found = filterDashboards(view.assess(scope, now), {
      ...query,
      owner: ownersOf(caller, query),
    });
    const next = offset + limit;
    const page = firstBy(found, sort, next).slice(offset);
    return {
      items: await this.presenter.dashboards(caller, page, now, view),
      totalItems: found.length,
      pageInfo: { nextCursor: next < found.length ? String(next) : undefined },
    };
  }

  async get(
    caller: Caller,
    entityRef: string,
    need: Need = 'see',
  ): Promise<DashboardDetail> {
    const { db, clock } = this.context;
    const listed = await requireDashboard(db, caller, entityRef, need);
    const [dashboard] = await this.presenter.dashboards(
      caller,
      [listed],
      clock(),
    );
    const { dashboardId, invalid, version } = listed.status;
    // An earlier version may be the work of another holder of this ref.
    const datasets = invalid
      ? []
      : await getDatasets(db, dashboardId, version!);
    const { rowsMoved: rows, bytesMoved: bytes } = listed.status;
    const settings = presentSettings(this.context, listed.dashboard);
    await askSoon(this.context, listed.status, MINUTE);
    const { target } = listed.dashboard;
    return {
      ...dashboard,
      datasets,
      target,
      settings,
      totals: { rows, bytes },
    };
  }

  /** No more than a badge shows. */
  async glance(
    caller: Caller,
    entityRef: string,
  ): Promise<{ verdict: Verdict; age: number | null }> {
    const { db, clock } = this.context;
    const { status } = await requireDashboard(db, caller, entityRef, 'see');
    const view = await this.board.read();
    const now = clock();
    const causes = causesOf(view, status.dashboardId, now);
    return {
      verdict: verdictOf(
        status,
        causes.map(cause => cause.status),
        now,
      ),
      age: status.lastSuccessAt === null ? null : now - status.lastSuccessAt,
    };
  }

  async diagnosis(caller: Caller, entityRef: string): Promise<Diagnosis> {
    const { db, clock } = this.context;
    const listed = await requireDashboard(db, caller, entityRef, 'see');
    const [served] = await getRuns(db, [listed.status.servedRunId]);
    const view = await this.board.read();
    const now = clock();
    return diagnose(listed, served, chainOf(view, caller, listed, now), now);
  }
}
