import type {
  ActivityPage,
  ActivityQuery,
  Timeline,
  TimelineQuery,
} from 'backstage-plugin-data-refresh-common';
import { map } from 'lodash';
import { findActivity } from '../../platform/activity';
import type { Context } from '../../platform/Context';
import { DAY, HOUR, toIso } from '../../platform/time';
import { sumUsage } from '../../refresh/runs/usage';
import type { Board } from '../../verdict/board/Board';
import {
  findDashboards,
  getDashboards,
} from '../../verdict/dashboards/DashboardRecord';
import type { Caller } from '../access/Caller';
import { pageAt, pageBelow } from '../reads/cursor';
import { filterDashboards } from '../reads/filterDashboards';
import { comingSlots, loadBars, upstreamFirst } from '../reads/timeline';
import { resolveScope } from './scope';

const PAGE_SIZE = 50;
const AHEAD = 6 * HOUR;

/** Reads what has happened across dashboards. */
export class OverviewOperations {
  constructor(
    private readonly context: Context,
    private readonly board: Board,
  ) {}

  async timeline(
    caller: Caller,
    { entity, search, cursor, limit = PAGE_SIZE }: TimelineQuery,
  ): Promise<Timeline> {
    const { db } = this.context;
    const { scope } = await resolveScope(caller, entity);
    const view = await this.board.read();
    const { now, graph } = view;
    const span = { from: now - DAY, now, to: now + AHEAD };

    const found = new Map(
      filterDashboards(view.in(scope), {
        search,
      }).map(each => [each.dashboard.id, each]),
    );

    const page = pageAt({ cursor, limit }, found.size, () =>
      upstreamFirst([...found.keys()], graph),
    );
    const barsOf = await loadBars(db, page.items, span);

    return {
      ...page,
      from: toIso(span.from),
      now: toIso(now),
      to: toIso(span.to),
      items: page.items.map(id => {
        const { dashboard, status, verdict } = found.get(id)!;
        return {
          entityRef: dashboard.entityRef,
          title: dashboard.title,
          verdict,
          upstreams: (graph.upstreams.get(id) ?? []).flatMap(
            ({ upstreamId }) =>
              found.get(upstreamId)?.dashboard.entityRef ?? [],
          ),
          bars: barsOf(id),
          slots: comingSlots(status, span),
        };
      }),
    };
  }

  async activity(caller: Caller, query: ActivityQuery): Promise<ActivityPage> {
    const { db, settings } = this.context;
    const { scope } = await resolveScope(caller, query.entity);
    const admin = await caller.isAdmin();
    const plans = Object.entries(query.entity ? {} : settings.plans)
      .filter(
        ([, { owners }]) =>
          admin || owners.some(owner => caller.ownershipRefs.includes(owner)),
      )
      .map(([name]) => name);

    // A dashboard that has left the catalog keeps its place in the feed, until another team takes its ref.
    const dashboardIds =
      scope === 'all'
        ? {
            except: map(
              await findDashboards(db, { setAside: true }, 'id'),
              'id',
            ),
          }
        : map(
            await findDashboards(
              db,
              { entityRef: [...scope], setAside: false },
              'id',
            ),
            'id',
          );
    const { items, pageInfo } = await pageBelow(
      { limit: PAGE_SIZE, ...query },
      range => findActivity(db, { dashboardIds, plans }, query, range),
    );
    const dashboards = await getDashboards(
      db,
      items.flatMap(each => each.dashboardId ?? []),
    );
    const listed = (await this.board.read()).in(scope);
    const { rows, bytes } = await sumUsage(
      this.context,
      listed.map(each => each.dashboard.id),
    );
    return {
      items: items.map(({ id, at, dashboardId, kind, status, actor, text }) => {
        const {
          entityRef = null,
          title = null,
          hash,
        } = dashboards.get(dashboardId!) ?? {};
        return {
          id: String(id),
          at: toIso(at),
          kind,
          status,
          actor,
          text,
          entityRef,
          title,
          removed: hash === '',
        };
      }),
      pageInfo,
      totals: { rows, bytes },
    };
  }
}
