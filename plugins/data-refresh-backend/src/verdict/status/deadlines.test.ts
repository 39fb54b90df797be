import { at } from '../../__testUtils__/times';
import { HOUR, MINUTE } from '../../platform/time';
import { retryDeadline, staleDeadline } from './deadlines';

const daily = { times: ['06:00'], timezone: 'UTC' };
const weekdays = { ...daily, days: ['mon', 'tue', 'wed', 'thu', 'fri'] };
const twiceWeekly = {
  ...daily,
  times: ['06:30', '12:00'],
  days: ['mon', 'thu'],
};

describe('staleDeadline', () => {
  it.each([
    [daily, null, '01-04 06:01', '01-06 06:01'],
    [daily, HOUR, '01-04 06:01', '01-05 07:00'],
    [weekdays, null, '01-07 06:01', '01-09 06:00'],
    [{ ...daily, days: ['mon'] }, null, '01-04 06:01', '01-12 06:00'],
    [
      { cron: '0 6 5 * *', timezone: 'UTC' },
      null,
      '01-05 06:10',
      '02-06 06:00',
    ],
    [{ every: '7d' }, null, '01-04 06:00', '01-12 06:00'],
    [
      { ...daily, timezone: 'Europe/Lisbon' },
      null,
      '10-29 05:01',
      '10-31 06:00',
    ],
    [weekdays, null, '01-08 06:01', '01-12 06:00'],
    [weekdays, null, '01-10 12:00', '01-12 12:00'],
    [twiceWeekly, null, '01-04 12:01', '01-07 12:00'],
    [{ every: '15m' }, null, '01-04 06:07', '01-04 06:37'],
    [{ every: '15m' }, MINUTE, '01-04 06:07', '01-04 06:23'],
    [{ ...daily, except: ['2027-01-05'] }, HOUR, '01-04 06:01', '01-06 07:00'],
  ])('of %j with grace %s after %s is %s', (schedule, grace, last, stale) => {
    expect(staleDeadline(schedule, grace, at(last))).toBe(at(stale));
  });

  it.each([null, HOUR])('never comes for manual, with grace %s', grace => {
    expect(staleDeadline('manual', grace, 0)).toBe(Infinity);
  });
});

describe('retryDeadline', () => {
  const failedAt = at('01-04 06:01');
  const minutesOf = (schedule, nextSlotAt) =>
    [1, 2, 3, 4, 5, 6, 7, 8].map(
      backoff =>
        (retryDeadline({ schedule, nextSlotAt }, backoff, failedAt) -
          failedAt) /
        MINUTE,
    );

  it('backs off to a day', () => {
    const monthly = { cron: '0 6 1 * *', timezone: 'UTC' };
    expect(minutesOf(monthly, null)).toEqual([
      1, 5, 15, 60, 240, 720, 1440, 1440,
    ]);
  });

  it('is never later than the first slot an hour or more away', () => {
    expect(minutesOf({ every: '10m' }, at('01-04 06:10'))).toEqual([
      1, 5, 15, 60, 69, 69, 69, 69,
    ]);
    expect(minutesOf(daily, null).slice(-2)).toEqual([1439, 1439]);
  });
});
