import { mockServices } from '@backstage/backend-test-utils';
import { VERDICTS } from 'backstage-plugin-data-refresh-common';
import fc from 'fast-check';
import { countBy, sortBy } from 'lodash';
import { describeOnEachDatabase } from '../__testUtils__/databases';
import { histories } from '../__testUtils__/histories';
import { openDatabase } from '../database/openDatabase';
import { filterDashboards, firstBy } from '../reads/findDashboards';
import { tallyDashboards } from '../reads/tallyDashboards';
import { statusTable } from '../status/Status';
import { assess } from '../upstream/assess';
import { setDependencies } from '../upstream/dependencies';
import { cyclesOf } from '../upstream/graph';
import { Board } from './Board';
import { causesOf } from './causesOf';
import { survey } from './survey';

const RANKS = { failing: 0, invalid: 1, check_failed: 2, unknown: 3, stale: 4 };

describeOnEachDatabase('the verdicts of all dashboards', createDatabase => {
  it('agree with those of each, in counts, filters and order', async () => {
    const knex = await createDatabase();
    const db = await openDatabase(mockServices.database({ knex }));
    const statuses = fc
      .sample(histories, { seed: 2, numRuns: 400 })
      .map((history, i) => ({
        ...history.pop().status,
        dashboardId: i + 1,
        unknownAt: i % 7 === 0 ? 0 : null,
        switchedOff: i % 31 === 0,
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
    const offsets = fc.sample(
      fc.uniqueArray(fc.constantFrom(-2, -1, 1), { maxLength: 2 }),
      { seed: 3, numRuns: listed.length },
    );
    const edges = new Map(
      listed.map(({ dashboardId }, i) => [
        dashboardId,
        offsets[i].flatMap(offset => listed[i + offset]?.dashboardId ?? []),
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
    const roster = await new Board({ db, clock: () => 0 }).look();
    for (const now of deadlines.flatMap(time => [time - 1, time])) {
      const surveyed = survey(roster, roster.all, now);
      const ids = (filter, count = 500) =>
        firstBy(filterDashboards(surveyed, filter), 'problems', count).map(
          ({ dashboard }) => dashboard.id,
        );
      const assessed = await assess(db, listed, now);
      const verdictOf = status => assessed[listed.indexOf(status)].verdict;
      const needsAttention = status =>
        assessed[listed.indexOf(status)].needsAttention;
      const ordered = sortBy(listed, [
        status => !needsAttention(status),
        status => RANKS[verdictOf(status)] ?? 5,
        status => -status.failures,
        status => status.lastSuccessAt ?? 0,
      ]);
      const expected = test => ordered.filter(test).map(s => s.dashboardId);
      const attention = expected(status => needsAttention(status));
      const counts = countBy(listed, status => verdictOf(status));

      expect(
        listed.map(({ dashboardId }) =>
          causesOf(roster, dashboardId, now)
            .map(each => each.dashboard.id)
            .sort(),
        ),
      ).toEqual(
        assessed.map(({ causes }) =>
          causes.map(each => each.dashboardId).sort(),
        ),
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
      expect(tallyDashboards(surveyed, now).counts).toMatchObject(counts);
    }
    expect(seen).toEqual(new Set(VERDICTS));
  });
});
