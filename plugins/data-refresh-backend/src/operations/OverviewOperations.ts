import type {
  ActivityPage,
  ActivityQuery,
  Timeline,
  TimelineQuery,
} from 'backstage-plugin-data-refresh-common';
import { groupBy, sortBy } from 'lodash';
import type { Caller } from '../access/Caller';
import type { Context } from '../Context';
import { pageBelow, parseCursor } from '../reads/cursor';
import { findActivity } from '../reads/findActivity';
import { selectMatching } from '../reads/findDashboards';
import { getListed, selectListed } from '../reads/Listed';
import { comingSlots, findBars, upstreamFirst } from '../reads/timeline';
import { DAY, HOUR, toIso } from '../time';
import { assess } from '../upstream/assess';
import { getAllDependencies } from '../upstream/dependencies';
import { resolveScope } from './scope';

const PAGE_SIZE = 50;
const AHEAD = 6 * HOUR;

/** Reads what has happened across dashboards. */
export class OverviewOperations {
  constructor(private readonly context: Context) {}

  async timeline(
    caller: Caller,
    { entity, search, cursor, limit = PAGE_SIZE }: TimelineQuery,
  ): Promise<Timeline> {
    const { db, clock } = this.context;
    const { scope } = await resolveScope(caller, entity);
    const now = clock();
    const span = { from: now - DAY, now, to: now + AHEAD };
    const offset = parseCursor(cursor) ?? 0;

    const rows: { id: number; entity_ref: string }[] = await selectMatching(
      db,
      scope,
      { search },
      now,
    )
      .orderBy('search_key')
      .select('id', 'entity_ref');
    const refs = new Map(rows.map(row => [row.id, row.entity_ref]));
    const dependencies = await getAllDependencies(db);
    const ids = upstreamFirst([...refs.keys()], dependencies).slice(
      offset,
      offset + limit,
    );
    const listed = sortBy(await getListed(db, ids), ({ dashboard }) =>
      ids.indexOf(dashboard.id),
    );
    const assessed = await assess(
      db,
      listed.map(({ status }) => status),
      now,
    );
    const barsOf = await findBars(db, ids, span);
    const upstreams = groupBy(dependencies, 'dashboardId');

    return {
      from: toIso(span.from),
      now: toIso(now),
      to: toIso(span.to),
      items: listed.map(
        ({ dashboard: { id, entityRef, title }, status }, index) => ({
          entityRef,
          title,
          verdict: assessed[index].verdict,
          upstreams: (upstreams[id] ?? []).flatMap(
            ({ upstreamId }) => refs.get(upstreamId) ?? [],
          ),
          bars: barsOf(id),
          slots: comingSlots(status, span),
        }),
      ),
      totalItems: refs.size,
      pageInfo: {
        nextCursor:
          offset + limit < refs.size ? String(offset + limit) : undefined,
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
    const [{ rows, bytes }]: Record<string, string | null>[] =
      await selectListed(db, scope).select(
        db.raw('sum(rows_moved) as rows, sum(bytes_moved) as bytes'),
      );
    return { ...page, totals: { rows: Number(rows), bytes: Number(bytes) } };
  }
}
