import fc from 'fast-check';
import { omit, sortBy } from 'lodash';
import { Endings } from './Endings';
import { judgeRuns } from './judgeRuns';

const NAMES = ['a', 'b', 'c'];

const anyRun = fc.record({
  status: fc.constantFrom('succeeded', 'succeeded', 'failed', 'cancelled'),
  isWhole: fc.boolean(),
  states: fc.dictionary(
    fc.constantFrom(...NAMES),
    fc.constantFrom('succeeded', 'succeeded', 'failed', 'cancelled'),
  ),
});

/** Oldest first, each as a stored run would be read. */
const anyHistory = fc.array(anyRun, { maxLength: 8 }).map(runs =>
  runs.map(({ status, isWhole, states }, index) => ({
    id: index + 1,
    startedAt: index + 1,
    endedAt: index + 1,
    status: Object.values(states).includes('failed') ? 'failed' : status,
    isWhole,
    listsAll: isWhole && status === 'succeeded',
    isIncrement: false,
    parts: Object.entries(states).map(([name, state]) => ({ name, state })),
  })),
);

const judge = (runs: any[]) => judgeRuns(runs, new (Endings as any)());
const stateOf = (name, run) =>
  run.parts.find(part => part.name === name)?.state;
const OPTIONS = { seed: 13, numRuns: 3000 };

describe('judgeRuns', () => {
  it('holds a stream failed exactly until it succeeds, or a whole run is without it', () => {
    fc.assert(
      fc.property(anyHistory, runs => {
        const expected = NAMES.filter(name => {
          const last = runs.findLast(run => {
            const state = stateOf(name, run);
            return state ? state !== 'cancelled' : run.listsAll;
          });
          return last && stateOf(name, last) === 'failed';
        });
        const failed = judge(runs).faults.filter(
          ({ id, state }) => id && state === 'failed',
        );
        expect(sortBy(failed.map(({ name }) => name))).toEqual(expected);
      }),
      OPTIONS,
    );
  });

  it('takes an increment as fresh data, but not as making up for a whole run', () => {
    const whole = {
      id: 1,
      startedAt: 1,
      endedAt: 1,
      status: 'failed',
      isWhole: true,
      parts: [],
    };
    const increment = {
      id: 2,
      startedAt: 2,
      endedAt: 2,
      status: 'succeeded',
      isIncrement: true,
      parts: [{ name: 'New rows', state: 'succeeded' }],
    };
    expect(judge([whole, increment])).toMatchObject({
      served: increment,
      faults: [{ run: whole }],
    });
  });

  it('says the same from the runs that it has kept as from all of them', () => {
    fc.assert(
      fc.property(anyHistory, runs => {
        const kept = runs.reduce((before, run) => {
          const { needed } = judge(before);
          return [...before.filter(({ id }) => needed.has(id)), run];
        }, []);
        // While a stream is failing, the kept runs may give another time for the last refresh.
        const [ofKept, ofAll] = [kept, runs].map(judge).map(standing => {
          const streams = standing.faults.filter(({ id }) => id);
          return streams.length > 0 ? streams : omit(standing, 'needed');
        });
        expect(ofKept).toEqual(ofAll);
      }),
      OPTIONS,
    );
  });
});
