import fc from 'fast-check';
import { newStatus } from '../../verdict/status/Status';
import { isBad } from './checkState';
import { redeclare } from './redeclare';
import { judged, outdated } from './transitions';

const edit = fc.record({
  name: fc.constantFrom('a', 'b'),
  description: fc.constantFrom('old', 'new'),
  column: fc.constantFrom('day', 'month'),
  location: fc.constantFrom('here', 'there'),
  ownSource: fc.constantFrom('files', 'copy'),
});
const judgement = fc.record({
  fate: fc.constantFrom('published', 'unpublished', 'served'),
  state: fc.constantFrom('passed', 'failed', 'error', 'pending'),
});
const steps = fc.array(
  fc.oneof(edit, judgement, fc.constant({ fate: 'published' })),
  { minLength: 30, maxLength: 30 },
);

function declare(before, { column, location, ownSource, ...keys }) {
  const definition = {
    ...keys,
    severity: 'error',
    dataset: 'main',
    rule: { kind: 'grain', columns: [column] },
  };
  const declarer = { dashboardId: 1, location, ownSource };
  return redeclare(before, [definition], declarer, newStatus(1, 0), 0)[0];
}

it('a check is bad exactly while served or held-back data has failed it and not passed since', () => {
  const property = fc.property(edit, steps, (first, history) => {
    let check = declare([], first);
    const fails = { served: false, heldBack: false };
    for (const step of history) {
      const { fate, state } = step;
      if (!fate) {
        check = declare([check], step);
      } else if (state) {
        check = judged(check, check, { state, message: '' }, fate, 0);
      } else {
        check = outdated(check, 0);
      }

      if (fate === 'published') {
        fails.served ||= fails.heldBack;
        fails.heldBack = false;
      }
      if (state && state !== 'pending') {
        fails[fate === 'unpublished' ? 'heldBack' : 'served'] =
          state !== 'passed';
      }
      expect(isBad(check.state)).toBe(fails.served || fails.heldBack);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
