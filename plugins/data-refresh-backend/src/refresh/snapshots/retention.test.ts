import fc from 'fast-check';
import { sumBy, uniqBy } from 'lodash';
import { DAY, HOUR } from '../../platform/time';
import { expiredRuns } from './retention';

const KEEP = { snapshots: 30, days: 35, size: 100 };
const hourly = (count, facts) =>
  Array.from({ length: count }, (_, n) => ({
    runId: n + 1,
    createdAt: n * HOUR,
    blobId: n,
    bytes: 0,
    ...facts,
  }));

describe('expiredRuns', () => {
  it("keeps the last 30, and each day's last for 35 days", () => {
    const snapshots = hourly(40 * 24, {});
    const expired = expiredRuns(snapshots, KEEP, 40 * DAY);
    const kept = snapshots
      .map(s => s.runId)
      .filter(id => !expired.includes(id));
    expect(kept).toEqual([
      ...Array.from({ length: 33 }, (_, n) => (n + 6) * 24),
      ...Array.from({ length: 30 }, (_, n) => 931 + n),
    ]);
  });

  it('drops the oldest beyond the size, counting identical data once', () => {
    expect(expiredRuns(hourly(4, { bytes: 50 }), KEEP, DAY)).toEqual([2, 1]);
    expect(expiredRuns(hourly(4, { bytes: 50, blobId: 1 }), KEEP, DAY)).toEqual(
      [],
    );
  });

  it('never drops the served one, and keeps no more than fits', () => {
    const run = fc.record({ wait: fc.nat(2 * DAY), blobId: fc.nat(12) });
    const keep = fc.record({
      snapshots: fc.integer({ min: 1, max: 5 }),
      days: fc.integer({ min: 1, max: 5 }),
      size: fc.nat(200),
    });
    fc.assert(
      fc.property(fc.array(run, { minLength: 1 }), keep, (runs, limits) => {
        let now = 0;
        const snapshots = runs.map(({ wait, blobId }, runId) => {
          now += wait;
          return { runId, createdAt: now, blobId, bytes: blobId * 10 };
        });
        const expired = expiredRuns(snapshots, limits, now);
        const kept = snapshots.filter(s => !expired.includes(s.runId));

        expect(kept).toContain(snapshots[snapshots.length - 1]);
        expect(
          kept.length === 1 ||
            sumBy(uniqBy(kept, 'blobId'), 'bytes') <= limits.size,
        ).toBe(true);
        expect(expiredRuns(kept, limits, now)).toEqual([]);
      }),
      { seed: 1 },
    );
  });
});
