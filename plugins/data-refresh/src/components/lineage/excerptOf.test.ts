import fc from 'fast-check';
import { aLineage } from '../../__testUtils__/fixtures';
import { excerptOf } from './excerptOf';

const SIZE = 2000;

/** Node 0 is the subject. Odd nodes are upstream and even ones downstream, each joined to an earlier one. */
function grown(nearerOf, overrides) {
  const edges = Array.from({ length: SIZE - 1 }, (_, index) => {
    const n = index + 1;
    const nearer = Math.max(n - 2 * nearerOf(n), 0);
    return n % 2 ? [`n${n}`, `n${nearer}`] : [`n${nearer}`, `n${n}`];
  });
  return aLineage('n0', edges, overrides);
}

function joinedTo(start, edges) {
  const reached = new Set([start]);
  for (const id of reached) {
    edges
      .filter(({ from, to }) => from === id || to === id)
      .forEach(({ from, to }) => reached.add(from).add(to));
  }
  return reached;
}

describe('the picture of a lineage', () => {
  it('holds all of a small one, even with a cycle', () => {
    const lineage = aLineage('b', [
      ['a', 'b'],
      ['b', 'c'],
      ['c', 'a'],
      ['c', 'd'],
    ]);
    expect(excerptOf(lineage, 1)).toEqual({
      nodes: lineage.nodes.map(node => ({ ...node, more: 0 })),
      edges: lineage.edges.map(edge => ({ ...edge, direct: true })),
      sought: 'b',
    });
  });

  it('of 2,000 nodes is small and joined, and holds the cause and a dashboard wherever they lie', () => {
    const shapes = fc.oneof(
      fc.constantFrom(
        () => 1,
        n => n,
      ),
      fc.func(fc.integer({ min: 1, max: 300 })),
    );
    const place = fc.integer({ min: 1, max: SIZE / 2 - 1 });
    fc.assert(
      fc.property(
        shapes,
        place,
        place,
        fc.constantFrom(1, 4),
        (shape, up, down, scale) => {
          const [cause, dashboard] = [`n${2 * up + 1}`, `n${2 * down}`];
          const lineage = grown(shape, {
            [cause]: { cause: true },
            [dashboard]: { type: 'dashboard' },
          });
          const { nodes, edges, sought } = excerptOf(lineage, scale);
          const ids = nodes.map(({ id }) => id);
          const real = new Set(lineage.edges.map(({ from, to }) => from + to));

          expect(ids).toEqual(expect.arrayContaining(['n0', cause, dashboard]));
          expect(sought).toBe(cause);
          expect(ids.length).toBeLessThanOrEqual(30 * scale);
          expect(joinedTo('n0', edges)).toEqual(new Set(ids));
          expect(
            edges.filter(e => e.direct !== real.has(e.from + e.to)),
          ).toEqual([]);
        },
      ),
      { seed: 1, numRuns: 12 },
    );
  });

  it('counts the neighbours that it leaves out', () => {
    const { nodes } = excerptOf(
      grown(n => n),
      1,
    );
    expect(nodes[0].more).toBe(SIZE - nodes.length);
  });

  it('shows what a search found, and the way there', () => {
    const lineage = grown(() => 1);
    const found = lineage.nodes.filter(({ id }) =>
      ['n5', 'n1998'].includes(id),
    );
    expect(excerptOf(lineage, 1, found).edges).toEqual([
      { from: 'n1', to: 'n0', direct: true },
      { from: 'n3', to: 'n1', direct: true },
      { from: 'n5', to: 'n3', direct: true },
      { from: 'n0', to: 'n1998', direct: false },
    ]);
  });
});
