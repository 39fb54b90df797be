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
import { difference, intersection } from 'lodash';
import { canSee, type Caller } from '../access/Caller';
import type { Context } from '../Context';
import { askSoon } from '../outside/askSoon';
import { MINUTE } from '../time';
import { presentSettings } from '../dashboards/overrides';
import { getDatasets } from '../dashboards/versions';
import { getLapses } from '../plans/planState';
import { parseCursor } from '../reads/cursor';
import {
  countDashboards,
  findDashboards,
  findFacets,
} from '../reads/findDashboards';
import { diagnose } from '../reads/diagnose';
import { chainOf } from '../reads/standings';
import { getRuns } from '../runs/RunRecord';
import { selectListed } from '../reads/Listed';
import { countLapsed, tallyDashboards } from '../reads/tallyDashboards';
import { readHeartbeat } from '../sweep/sweep';
import { toIso } from '../time';
import { assess } from '../upstream/assess';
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
    private readonly presenter: Presenter,
  ) {}

  async summary(caller: Caller, query: ScopeQuery): Promise<Summary> {
    const { db, clock } = this.context;
    const { scope, links } = await resolveScope(caller, query.entity);
    const now = clock();
    const [tally, band, heartbeat, unresolvedLinks] = await Promise.all([
      tallyDashboards(db, scope, now),
      findDashboards(
        db,
        scope,
        { needsAttention: true, sort: 'problems', limit: BAND_SIZE, offset: 0 },
        now,
      ),
      readHeartbeat(this.context),
      this.unresolved(caller, links),
    ]);
    const lapses = [...(await getLapses(this.context, now)).values()];
    const stopped =
      lapses.length > 0 ? await countLapsed(db, scope, now) : undefined;

    return {
      now: toIso(now),
      total: tally.total,
      counts: tally.counts,
      inProgress: tally.inProgress,
      attention: {
        // The two were read a moment apart, and must not contradict each other.
        total: Math.max(tally.needingAttention, band.length),
        items: await this.presenter.dashboards(caller, band, now),
      },
      lapses: lapses
        .map(lapse => ({ ...lapse, dashboards: stopped?.get(lapse.plan) ?? 0 }))
        .filter(lapse => lapse.dashboards > 0),
      admin: await caller.isAdmin(),
      changesAt: toIso(tally.changesAt),
      nextRunAt: toIso(tally.nextRunAt),
      scheduler: { ...heartbeat, lastSweepAt: toIso(heartbeat.lastSweepAt) },
      unresolvedLinks,
    };
  }

  async facets(caller: Caller, query: ScopeQuery): Promise<Facets> {
    const { scope } = await resolveScope(caller, query.entity);
    return findFacets(this.context.db, scope);
  }

  async list(caller: Caller, query: DashboardsQuery): Promise<Page<Dashboard>> {
    const { db, clock } = this.context;
    const { sort = 'problems', limit = PAGE_SIZE } = query;
    const offset = parseCursor(query.cursor) ?? 0;
    const filter = { ...query, owner: ownersOf(caller, query) };
    const { scope } = await resolveScope(caller, query.entity);

    const now = clock();
    const [page, totalItems] = await Promise.all([
      findDashboards(db, scope, { ...filter, sort, limit, offset }, now),
      countDashboards(db, scope, filter, now),
    ]);
    const next = offset + limit;
    return {
      items: await this.presenter.dashboards(caller, page, now),
      totalItems,
      pageInfo: { nextCursor: next < totalItems ? String(next) : undefined },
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
    const now = clock();
    const [{ verdict }] = await assess(db, [status], now);
    return {
      verdict,
      age: status.lastSuccessAt === null ? null : now - status.lastSuccessAt,
    };
  }

  async diagnosis(caller: Caller, entityRef: string): Promise<Diagnosis> {
    const { db, clock } = this.context;
    const listed = await requireDashboard(db, caller, entityRef, 'see');
    const now = clock();
    const [served] = await getRuns(db, [listed.status.servedRunId]);
    return diagnose(
      listed,
      served,
      await chainOf(db, caller, listed, now),
      now,
    );
  }

  private async unresolved(caller: Caller, links: string[]): Promise<string[]> {
    const visible = links.filter(ref => canSee(caller, ref));
    const found: string[] = visible.length
      ? await selectListed(this.context.db, visible).pluck('entity_ref')
      : [];
    return difference(links, found);
  }
}
