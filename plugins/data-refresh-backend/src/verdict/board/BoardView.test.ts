import { mockServices } from '@backstage/backend-test-utils';
import { VERDICTS } from 'backstage-plugin-data-refresh-common';
import fc from 'fast-check';
import { countBy, omit, sortBy } from 'lodash';
import { describeOnEachDatabase } from '../../__testUtils__/databases';
import { histories } from '../../__testUtils__/histories';
import { openDatabase } from '../../platform/database/openDatabase';
import { filterDashboards } from '../../api/reads/filterDashboards';
import { firstBy } from '../../api/reads/sortDashboards';
import { tallyDashboards } from '../../api/reads/tallyDashboards';
import { statusTable } from '../status/Status';
import {
  isHalted,
  needsAttention as needs,
  raisesAlarm,
  verdictOf as verdictGiven,
} from '../status/verdict';
import { setDependencies } from '../upstream/dependencies';
import { cyclesOf } from '../upstream/graph';
import { isCause, traceStoredTrouble } from '../upstream/traceTrouble';
import { Board } from './Board';
import { BoardView } from './BoardView';

const RANKS = {
  failing: 0,
  invalid: 1,
  check_failed: 2,
  unknown: 3,
  stale: 4,
  upstream_problem: 5,
};

describeOnEachDatabase('the verdicts of all dashboards', createDatabase => {
  it('agree with those of each, in counts, filters and order', async () => {
    const knex = await createDatabase();
    const db = await openDatabase(mockServices.database({ knex }));
    const statuses = fc
      .sample(histories, { seed: 2, numRuns: 400 })
      .map((history, i) => ({
        ...history.pop().status,
        dashboardId: i + 1,
        watch:
          i % 7 === 0 || i % 31 === 0
            ? {
                dueAt: i % 7 === 0 ? 0 : 1e15,
                followsTool: true,
                toolSwitchedOff: i % 31 === 0,
              }
            : null,
      }));
    const text = ['name', 'title', 'location', 'hash'].map(key => [key, '']);
    const lists = [
      'links',
      'readers',
      'operators',
      'problems',
      'provenance',
      'alerts',
    ].map(key => [key, '[]']);
    await db('dashboards').insert(
      statuses.map(({ dashboardId: id }) => ({
        ...Object.fromEntries([...text, ...lists]),
        id,
        entity_ref: `resource:default/${id}`,
        search_key: String(id).padStart(3, '0'),
      })),
    );
    await db('status').insert(
      statuses.map(status => ({ ...statusTable.toRow(status), stamp: 0 })),
    );

    const listed = statuses.filter(status => status.removedAt === null);
    // Small clusters with cycles in them, so that trouble reaches some and not others.
    // Dashboards that have left the catalog are among them.
    const offsets = fc.sample(
      fc.uniqueArray(fc.constantFrom(-2, -1, 1), { maxLength: 2 }),
      { seed: 3, numRuns: statuses.length },
    );
    const edges = new Map(
      statuses.map(({ dashboardId }, i) => [
        dashboardId,
        offsets[i].flatMap(offset => statuses[i + offset]?.dashboardId ?? []),
      ]),
    );
    const cycles = cyclesOf(edges);
    await setDependencies(
      db,
      [],
      [...edges].flatMap(([dashboardId, upstreams]) =>
        upstreams.map(upstreamId => ({
          dashboardId,
          upstreamId,
          cyclic: cycles.get(dashboardId) === cycles.get(upstreamId),
        })),
      ),
    );

    const deadlines = listed
      .flatMap(status => status.staleAt ?? [])
      .slice(0, 8);
    const seen = new Set();
    // The slow way: every upstream of every dashboard is looked at.
    const reach = id => {
      const reached = new Set(edges.get(id));
      reached.forEach(each =>
        edges.get(each).forEach(next => reached.add(next)),
      );
      return reached;
    };
    const readers = countBy(
      listed.flatMap(each => [...reach(each.dashboardId)]),
    );
    const upstreamOf = ({ dashboardId: id }, now) => {
      const above = reach(id);
      const causes = statuses.filter(
        each =>
          each.dashboardId !== id &&
          above.has(each.dashboardId) &&
          isCause(each, cycles.get(each.dashboardId) === cycles.get(id), now),
      );
      const isGone = each => now - (each.removedAt ?? now) >= 15 * 60_000;
      if (
        causes.some(
          each =>
            isGone(each) || (isHalted(each, now) && !raisesAlarm(each, now)),
        )
      ) {
        return 'unflagged';
      }
      return causes.length > 0 ? 'flagged' : 'healthy';
    };
    const view = await new Board({ db, clock: () => 0 }).read();
    for (const now of deadlines.flatMap(time => [time - 1, time])) {
      view.update([], now);
      const assessed = view.in('all');
      const ids = (filter, count = 500) =>
        firstBy(
          view,
          filterDashboards(assessed, filter),
          'problems',
          count,
          'all',
        ).map(({ dashboard }) => dashboard.id);
      const upstreams = listed.map(status => upstreamOf(status, now));
      const verdictOf = status =>
        verdictGiven(status, upstreams[listed.indexOf(status)], now);
      const needsAttention = status =>
        needs(status, upstreams[listed.indexOf(status)], now);
      const ordered = sortBy(listed, [
        status => !needsAttention(status),
        status => RANKS[verdictOf(status)] ?? 6,
        status => -status.failures,
        status => status.lastSuccessAt ?? 0,
        status =>
          needsAttention(status) ? -readers[status.dashboardId] || 0 : 0,
      ]);
      const expected = test => ordered.filter(test).map(s => s.dashboardId);
      const attention = expected(status => needsAttention(status));
      const counts = countBy(listed, status => verdictOf(status));

      const all = listed.map(each => each.dashboardId);
      expect(all.map(id => view.get(id).upstream)).toEqual(upstreams);
      expect(all.map(await traceStoredTrouble(db, all, now))).toEqual(
        upstreams,
      );
      expect(ids({})).toEqual(expected(() => true));
      expect(ids({}, 7)).toEqual(expected(() => true).slice(0, 7));
      expect(ids({ needsAttention: true })).toEqual(attention);
      for (const verdict of Object.keys(counts)) {
        seen.add(verdict);
        expect(ids({ verdict: [verdict] })).toEqual(
          expected(status => verdictOf(status) === verdict),
        );
      }
      expect(tallyDashboards(assessed).counts).toMatchObject(counts);
    }
    expect(seen).toEqual(new Set(VERDICTS));
  });
});

describe('a view that is kept', () => {
  const verdicts = view =>
    view.in('all').map(each => omit(each, 'status', 'dashboard'));

  it('equals a new one, however statuses change and time moves', () => {
    const pool = fc
      .sample(histories, { seed: 4, numRuns: 200 })
      .map(history => ({ ...history.pop().status, removedAt: null }));
    const times = pool.flatMap(status =>
      [status.staleAt, status.checksPassUntil, status.lapsesAt].filter(Boolean),
    );
    const id = fc.nat(5);
    const status = fc.constantFrom(...pool);
    const step = fc.oneof(
      fc.record({ id, status }),
      fc.record({ time: fc.constantFrom(...times) }),
      fc.record({ wait: fc.nat(86_400_000) }),
    );

    fc.assert(
      fc.property(
        fc.array(status, { minLength: 6, maxLength: 6 }),
        fc.array(fc.tuple(id, id), { maxLength: 7 }),
        fc.array(step, { minLength: 20, maxLength: 40 }),
        (first, pairs, steps) => {
          const links = pairs.filter(([from, to]) => from !== to);
          const cycles = cyclesOf(
            new Map(
              first.map((_, n) => [
                n,
                links.flatMap(([from, to]) => (from === n ? to : [])),
              ]),
            ),
          );
          const dependencies = links.map(([dashboardId, upstreamId]) => ({
            dashboardId,
            upstreamId,
            cyclic: cycles.get(dashboardId) === cycles.get(upstreamId),
          }));
          let now = Math.min(...times);
          const kept = new BoardView(
            first.map((each, n) => ({
              dashboard: { id: n, searchKey: '' },
              status: { ...each, dashboardId: n },
            })),
            dependencies,
            now,
          );
          for (const each of steps) {
            now = (each.time ?? now) + (each.wait ?? 0);
            kept.update(
              each.status ? [{ ...each.status, dashboardId: each.id }] : [],
              now,
            );
            expect(verdicts(kept)).toEqual(
              verdicts(new BoardView(kept.in('all'), dependencies, now)),
            );
          }
        },
      ),
      { seed: 5, numRuns: 200 },
    );
  });
});
