import fc from 'fast-check';
import { firstBy } from '../../api/reads/sortDashboards';
import { newStatus } from '../status/Status';
import { BoardView } from './BoardView';
import { readerCountsIn } from './readerCounts';
import { tiersIn } from './tiers';

function viewOf(things) {
  const names = Object.keys(things);
  return new BoardView(
    names.map((name, id) => {
      const {
        tier = null,
        type = 'dashboard',
        reads,
        ...status
      } = things[name];
      return {
        dashboard: { id, entityRef: name, searchKey: name, type, tier },
        status: {
          ...newStatus(id, 0),
          invalid: false,
          lastSuccessAt: 1,
          ...status,
        },
      };
    }),
    names.flatMap((name, dashboardId) =>
      (things[name].reads ?? []).map(read => ({
        dashboardId,
        upstreamId: names.indexOf(read),
        cyclic: false,
      })),
    ),
    1000,
  );
}

const order = (view, visible = 'all') =>
  firstBy(view, view.in(visible), 'problems', 10, visible).map(
    each => each.dashboard.entityRef,
  );

describe('tiers', () => {
  const estate = {
    experiment: { failures: 40, lastSuccessAt: null },
    orders: { type: 'table', failures: 1 },
    revenue: { type: 'table', reads: ['orders'] },
    boardPack: { tier: 1, reads: ['revenue'] },
  };

  it('put the cause behind a tier 1 dashboard before an experiment that has never worked', () => {
    expect(order(viewOf(estate))).toEqual([
      'orders',
      'experiment',
      'boardPack',
      'revenue',
    ]);
  });

  it('give away no hidden dashboard', () => {
    const view = viewOf(estate);
    const visible = new Set(['experiment', 'orders']);
    expect(order(view, visible)).toEqual(['experiment', 'orders']);
    expect(tiersIn(view, visible)(view.get(1))).toBe(2);
  });

  it('leave what is well behind what is not', () => {
    const view = viewOf({
      a: { tier: 1 },
      b: { tier: 3, failures: 1 },
      c: { tier: 3, reads: ['b'] },
      d: {},
    });
    expect(order(view)).toEqual(['b', 'c', 'a', 'd']);
  });

  it('are followed, among equals, by how many dashboards are affected', () => {
    const view = viewOf({
      a: { failures: 1 },
      b: { failures: 1 },
      c: { reads: ['a', 'b'] },
      d: { reads: ['b'] },
    });
    expect(order(view).slice(0, 2)).toEqual(['b', 'a']);
    expect(order(view, new Set(['a', 'b', 'c'])).slice(0, 2)).toEqual([
      'a',
      'b',
    ]);
  });

  it('and the counts of readers agree with a walk from each thing, on any graph', () => {
    const thing = fc.record({
      tier: fc.constantFrom(null, 1, 2, 3, 3, 3),
      type: fc.constantFrom('dashboard', 'dashboard', 'table'),
      state: fc.constantFrom('active', 'active', 'archived'),
      reads: fc.uniqueArray(
        fc.nat(79).map(id => `n${id}`),
        { maxLength: 2 },
      ),
      hidden: fc.boolean(),
    });
    fc.assert(
      fc.property(fc.array(thing, { minLength: 80, maxLength: 80 }), all => {
        const view = viewOf(
          Object.fromEntries(all.map((each, id) => [`n${id}`, each])),
        );
        const visible = new Set(
          all.flatMap((each, id) => (each.hidden ? [] : `n${id}`)),
        );
        const below = id => {
          const ids = view.graph.below(id).map(each => each.id);
          const isCyclic = [id, ...ids].some(each =>
            all[id].reads.includes(`n${each}`),
          );
          return [...ids, ...(isCyclic ? [id] : [])]
            .map(each => all[each])
            .filter(each => !each.hidden);
        };
        expect(
          all.map((_, id) => [
            tiersIn(view, visible)(view.get(id)),
            readerCountsIn(view, visible)(id),
          ]),
        ).toEqual(
          all.map((own, id) => [
            Math.min(
              ...[
                own,
                ...below(id).filter(each => each.state !== 'archived'),
              ].map(each => each.tier ?? 2),
            ),
            below(id).filter(each => each.type === 'dashboard').length,
          ]),
        );
      }),
      { seed: 1, numRuns: 30 },
    );
  });
});
