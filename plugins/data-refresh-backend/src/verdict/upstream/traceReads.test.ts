import fc from 'fast-check';
import { compact, min } from 'lodash';
import { BoardView } from '../board/BoardView';
import { newStatus } from '../status/Status';
import { cyclesOf } from './graph';

const NOW = 1000;
const SIZE = 7;

const states = fc.record({
  lastSuccessAt: fc.option(fc.integer({ min: 1, max: 9 })),
  failure: fc.constantFrom('none', 'none', 'none', 'none', 'own', 'explained'),
});
const things = fc.record({
  kind: fc.constantFrom(
    'scheduled',
    'scheduled',
    'manual',
    'none',
    'upstream',
    'upstream',
    'upstream',
  ),
  hasUnknown: fc.constantFrom(false, false, false, false, true),
  reads: fc.uniqueArray(fc.nat(SIZE - 1), { maxLength: 2 }),
  job: fc.option(fc.nat(SIZE - 1), { freq: 2 }),
  state: states,
});

function toStatus({ kind, hasUnknown, state }, id) {
  return {
    ...newStatus(id, 0),
    invalid: false,
    kind: 'pushed',
    schedule: kind === 'scheduled' ? { every: '1h' } : 'manual',
    deadline: ['none', 'upstream'].includes(kind) ? kind : 'schedule',
    unknownReads: hasUnknown ? { tables: ['t'], untold: [] } : null,
    lastSuccessAt: state.lastSuccessAt,
    failures: Number(state.failure !== 'none'),
    failureExplained: state.failure === 'explained',
  };
}

/** Nothing reads itself, and only what has a schedule is a job. */
function tidy(world) {
  return world.map((thing, id) => ({
    ...thing,
    reads: thing.reads.filter(each => each !== id),
    job:
      thing.job !== id &&
      world[thing.job]?.kind === 'scheduled' &&
      !thing.reads.includes(thing.job)
        ? thing.job
        : null,
  }));
}

const above = ({ reads, job }) => (job === null ? reads : [...reads, job]);

function toView(world) {
  const cycles = cyclesOf(
    new Map(world.map((thing, id) => [id, above(thing)])),
  );
  return new BoardView(
    world.map((thing, id) => ({
      dashboard: { id, searchKey: '' },
      status: toStatus(thing, id),
    })),
    world.flatMap((thing, dashboardId) =>
      above(thing).map(upstreamId => ({
        dashboardId,
        upstreamId,
        cyclic: cycles.get(upstreamId) === cycles.get(dashboardId),
        runs: upstreamId === thing.job,
      })),
    ),
    NOW,
  );
}

function reach(id, next) {
  const reached = new Set([id]);
  reached.forEach(each => next(each).forEach(other => reached.add(other)));
  return [...reached];
}

/** What is so of a thing with no runs, found by looking at everything above it. */
function truthOf(world, id) {
  const isReader = each => world[each].kind === 'upstream';
  const read = reach(id, each => (isReader(each) ? world[each].reads : [])).map(
    each => world[each],
  );
  const tables = read.filter(
    ({ kind }) => kind === 'scheduled' || kind === 'manual',
  );
  const isBroken = reach(id, each => above(world[each])).some(each => {
    const { reads, job } = world[each];
    return (
      reads.some(
        other => other !== id && world[other].state.failure !== 'none',
      ) ||
      (job !== null && world[job].state.failure === 'own')
    );
  });
  return {
    isBroken,
    oldest:
      min(compact(tables.map(table => table.state.lastSuccessAt))) ?? null,
    hasEvidence:
      tables.every(
        table => table.kind === 'scheduled' && table.state.lastSuccessAt,
      ) &&
      read.every(
        thing =>
          thing.kind !== 'upstream' ||
          (!thing.hasUnknown && thing.reads.length > 0),
      ),
    isOnCycle: reach(id, each => above(world[each])).some(each =>
      above(world[each]).some(other =>
        reach(other, next => above(world[next])).includes(each),
      ),
    ),
  };
}

describe('things with no runs', () => {
  const worlds = fc
    .array(things, { minLength: SIZE, maxLength: SIZE })
    .map(tidy);

  it('are up to date exactly when all that they read is, and are as old as the oldest of it', () => {
    let green = 0;
    fc.assert(
      fc.property(worlds, world => {
        const view = toView(world);
        world.forEach(({ kind, state }, id) => {
          if (kind !== 'upstream' || state.failure !== 'none') {
            return;
          }
          const { isBroken, oldest, hasEvidence, isOnCycle } = truthOf(
            world,
            id,
          );
          const { verdict, lastSuccessAt, needsAttention } = view.get(id);
          const isGreen = verdict === 'up_to_date';
          green += Number(isGreen);
          expect([
            verdict === 'upstream_problem',
            lastSuccessAt,
            needsAttention,
          ]).toEqual([isBroken, oldest, false]);
          // Things that read only each other have no evidence either.
          expect(isGreen).toBe(
            hasEvidence && !isBroken && (isGreen || !isOnCycle),
          );
        });
      }),
      { seed: 1, numRuns: 1000 },
    );
    expect(green).toBeGreaterThan(50);
  });

  it('are the same on a board that follows changes as on a new one', () => {
    fc.assert(
      fc.property(
        worlds,
        fc.array(fc.tuple(fc.nat(SIZE - 1), states)),
        (world, changes) => {
          const view = toView(world);
          for (const [id, state] of changes) {
            world[id] = { ...world[id], state };
            view.update([toStatus(world[id], id)], NOW);
            expect(view.in('all')).toEqual(toView(world).in('all'));
          }
        },
      ),
      { seed: 2, numRuns: 100 },
    );
  });
});
