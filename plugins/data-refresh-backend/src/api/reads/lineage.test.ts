import { range } from 'lodash';
import { BoardView } from '../../verdict/board/BoardView';
import { newStatus } from '../../verdict/status/Status';
import { lineageOf } from './lineage';
import { standingOf } from './standings';

const HOUR = 3_600_000;
const ref = id => `resource:default/secret-${id}`;

/** A chain in which each reads the one before. */
function chain(...facts) {
  return new BoardView(
    facts.map((each, id) => ({
      dashboard: {
        id,
        entityRef: ref(id),
        title: `Secret ${id}`,
        type: 'table',
        searchKey: '',
        missingDependencies: [],
      },
      status: {
        ...newStatus(id, 0),
        invalid: false,
        schedule: { every: '1d' },
        lastSuccessAt: 1,
        ...each,
      },
    })),
    range(1, facts.length).map(id => ({
      dashboardId: id,
      upstreamId: id - 1,
      cyclic: false,
    })),
    HOUR,
  );
}

const seeing = (...ids) => ({
  visible: new Set(ids.map(ref)),
  ownershipRefs: [],
});
const LIVE = { schedule: 'manual', deadline: 'upstream' };

describe('the lineage of a dashboard', () => {
  it('keeps the place of what is hidden, and says only whether it is the cause', () => {
    const view = chain(
      { failures: 1, unknownReads: { tables: ['secret-0'], untold: [] } },
      {},
      { failures: 1 },
    );
    const lineage = lineageOf(view, seeing(1), 1);
    expect(lineage.nodes).toMatchObject([
      {
        side: 'self',
        visibility: 'shown',
        verdict: 'upstream_problem',
        cause: false,
      },
      { side: 'upstream', visibility: 'hidden', verdict: null, cause: true },
      { side: 'downstream', visibility: 'hidden', verdict: null, cause: false },
    ]);
    expect(lineage.edges).toHaveLength(2);
    expect(JSON.stringify(lineage)).not.toMatch(/secret.[02]/i);
  });

  it('marks an upstream that has left the catalog as the cause', () => {
    const { nodes } = lineageOf(
      chain({ removedAt: 1 }, {}),
      { visible: 'all' },
      1,
    );
    expect(nodes[1]).toMatchObject({
      visibility: 'gone',
      entityRef: ref(0),
      cause: true,
    });
  });

  it('marks one cause in a chain of 2,000 that are all late', () => {
    const view = chain(...range(2000).map(() => ({ staleAt: 2 })));
    const { nodes, edges } = lineageOf(view, { visible: 'all' }, 1000);
    expect([nodes.length, edges.length]).toEqual([2000, 1999]);
    expect(nodes.filter(node => node.cause)).toMatchObject([
      { entityRef: ref(0), depth: 1000 },
    ]);
  });

  it('does not name a hidden table that has never run', () => {
    const view = chain({ lastSuccessAt: null }, LIVE, LIVE);
    expect(standingOf(view, seeing(2), view.get(2)).doubt).toBe(
      'Something that it reads has not had a good run yet.',
    );
  });
});
