import { countBy, omit } from 'lodash';
import { planFaults, UPGRADE_AT } from './planFaults';
import { FULL } from './rounds';

describe('planFaults', () => {
  it('follows from the seed alone', () => {
    expect(planFaults(FULL, 7)).toEqual(planFaults(FULL, 7));
    expect(planFaults(FULL, 7)).not.toEqual(planFaults(FULL, 8));
  });

  it('plans every fault of a round that has no moment of its own', () => {
    expect(countBy(planFaults(FULL, 7), 'kind')).toEqual(
      omit(FULL.faults, 'upgrade', 'clock corrected'),
    );
  });

  it('fails no bucket before the upgrade has brought one', () => {
    const early = planFaults(FULL, 7).filter(({ at }) => at < UPGRADE_AT);
    expect(early).not.toEqual([]);
    expect(early.map(({ kind }) => kind)).not.toContain('bucket failed');
  });
});
