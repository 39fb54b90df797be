import { countBy } from 'lodash';
import { planFaults } from './planFaults';
import { FULL } from './rounds';

describe('planFaults', () => {
  it('follows from the seed alone', () => {
    expect(planFaults(FULL, 7)).toEqual(planFaults(FULL, 7));
    expect(planFaults(FULL, 7)).not.toEqual(planFaults(FULL, 8));
  });

  it('gives a full round 200 faults or more, of all eight kinds', () => {
    const plan = planFaults(FULL, 7);
    expect(plan.length).toBeGreaterThanOrEqual(200);
    expect(Object.keys(countBy(plan, 'kind'))).toHaveLength(8);
  });
});
