import { nextSlot } from 'backstage-plugin-data-refresh-common/internal';
import fc from 'fast-check';
import { fitTimezone } from './fitTimezone';

const DAY = 86_400_000;
const at = text => Date.parse(`2027-${text.replace(' ', 'T')}Z`);

describe('fitTimezone', () => {
  it.each([
    ['0 6 * * 1-5', '01-04 08:00', '01-04 11:00', 'Etc/GMT+5'],
    ['0 6 * * 1-5', '01-04 08:00', '01-05 06:00', 'UTC'],
    ['0 6 * * *', '01-04 08:00', '01-05 00:30', 'Asia/Calcutta'],
    ['0 6 * * MON', '01-01 08:00', '01-03 17:00', 'Pacific/Auckland'],
    // Overdue, and not due until a start date far ahead.
    ['0 6 * * *', '01-04 08:00', '01-01 11:00', 'Etc/GMT+5'],
    ['0 6 * * *', '01-04 08:00', '02-01 11:00', 'Etc/GMT+5'],
    // 14:00 is a slot in UTC too, but not the first.
    ['0 9-17 * * *', '01-04 08:00', '01-04 14:00', 'Etc/GMT+5'],
    // With a fixed offset, a run would be due at 11:00 on the 6th.
    ['0 6 * * *', '11-06 10:15', '11-07 11:00', 'America/New_York'],
  ])(
    'puts %s, which at %s is next due at %s, in %s',
    (cron, now, next, zone) => {
      const schedule = { cron, timezone: 'UTC' };
      const known = { after: at(now), nextRunAt: at(next) };
      const fitted = fitTimezone(schedule, known);
      expect(fitted).toEqual({ cron, timezone: zone });
    },
  );

  it('keeps the last zone for as long as it fits', () => {
    const fit = next =>
      fitTimezone(
        { times: ['06:00'], timezone: 'UTC' },
        {
          after: at('01-04 08:00'),
          nextRunAt: at(next),
          lastZone: 'America/New_York',
        },
      );
    expect(fit('01-04 11:00')).toMatchObject({ timezone: 'America/New_York' });
    expect(fit('01-04 12:00')).toMatchObject({ timezone: 'Etc/GMT+6' });
  });

  it('finds none for a run that is no slot anywhere', () => {
    expect(
      fitTimezone(
        { cron: '0 6 * * *', timezone: 'UTC' },
        { after: at('01-04 08:00'), nextRunAt: at('01-04 11:07') },
      ),
    ).toBeUndefined();
  });

  it('expects no run before the real next one, whatever the real zone', () => {
    fc.assert(
      fc.property(
        fc.constantFrom('0 6 * * 1-5', '*/30 9-17 * * *', '15 2 * * *'),
        fc.constantFrom(
          'America/New_York',
          'Europe/London',
          'Asia/Kathmandu',
          'Australia/Adelaide',
        ),
        fc.constantFrom('03-12', '03-26', '04-02', '10-29', '11-05'),
        fc.nat(3 * DAY),
        (cron, timezone, day, later) => {
          const after = at(`${day} 00:00`) + later;
          const nextRunAt = nextSlot({ cron, timezone }, after);
          const fitted = fitTimezone(
            { cron, timezone: 'UTC' },
            { after, nextRunAt },
          );
          expect(nextSlot(fitted, after)).toBe(nextRunAt);
        },
      ),
      { seed: 1, numRuns: 100 },
    );
  });
});
