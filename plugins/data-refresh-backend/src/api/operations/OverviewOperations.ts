import type {
  ActivityPage,
  ActivityQuery,
  Timeline,
  TimelineQuery,
} from 'backstage-plugin-data-refresh-common';
import { groupBy, sumBy } from 'lodash';
import type { Caller } from '../access/Caller';
import type { Board } from '../../verdict/board/Board';
import type { Context } from '../../platform/Context';
import { pageBelow, parseCursor } from '../reads/cursor';
import { findActivity } from '../reads/findActivity';
import { filterDashboards } from '../reads/findDashboards';
import { comingSlots, findBars, upstreamFirst } from '../reads/timeline';
import { DAY, HOUR, toIso } from '../../platform/time';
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
    const { db, clock } = this.context;
    const { scope } = await resolveScope(caller, entity);
    const view = await this.board.read();
    const now = clock();
    const span = { from: now - DAY, now, to: now + AHEAD };
    const offset = parseCursor(cursor) ?? 0;

    const found = new Map(
      filterDashboards(view.assess(scope, now), {
        search,
      }).map(each => [each.dashboard.id, each]),
    );
    const { dependencies } = view;
    const ids = upstreamFirst([...found.keys()], dependencies).slice(
      offset,
      offset + limit,
    );
    const barsOf = await findBars(db, ids, span);
    const upstreams = groupBy(dependencies, 'dashboardId');

    return {
      from: toIso(span.from),
      now: toIso(now),
      to: toIso(span.to),
      items: ids.map(id => {
        const { dashboard, status, verdict } = found.get(id)!;
        return {
          entityRef: dashboard.entityRef,
          title: dashboard.title,
          verdict,
          upstreams: (upstreams[id] ?? []).flatMap(
            ({ upstreamId }) =>
              found.get(upstreamId)?.dashboard.entityRef ?? [],
          ),
          bars: barsOf(id),
          slots: comingSlots(status, span),
        };
      }),
      totalItems: found.size,
      pageInfo: {
        nextCursor:
          offset + limit < found.size ? String(offset + limit) : undefined,
      },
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

    const page = await pageBelow({ limit: PAGE_SIZE, ...query }, range =>
      findActivity(db, { scope, plans }, { ...query, ...range }),
    );
    const listed = (await this.board.read()).assess(
      scope,
      this.context.clock(),
    );
    const rows = sumBy(listed, ({ status }) => status.rowsMoved);
    const bytes = sumBy(listed, ({ status }) => status.bytesMoved);
    return { ...page, totals: { rows, bytes } };
  }
}
