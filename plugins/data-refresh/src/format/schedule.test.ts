import { t } from '../__testUtils__/translate';
import { describeSchedule } from './schedule';

const timezone = 'Europe/Lisbon';
const times = ['07:15', '13:00'];

describe('describeSchedule', () => {
  it.each([
    ['Manual', 'manual'],
    ['Every 15 minutes', { every: '15m' }],
    ['Every hour', { every: '1h' }],
    ['Every day', { every: '1d' }],
    ['Every 1 hour 30 minutes', { every: '1h30m' }],
    ['Daily at 07:15, 13:00', { times, timezone }],
    ['Tue, Fri at 07:15, 13:00', { times, days: ['fri', 'tue'], timezone }],
    [
      'Weekdays at 07:15, 13:00',
      { times, days: ['mon', 'tue', 'wed', 'thu', 'fri'], timezone },
    ],
    ['At 06:00, on the last day of the month', { cron: '0 6 L * *', timezone }],
    ['@never', { cron: '@never', timezone }],
  ])('says %s', (words, schedule) => {
    expect(describeSchedule(schedule, t).words).toBe(words);
  });

  it.each([
    ['Etc/GMT+5', 'UTC−5'],
    ['Etc/GMT-1', 'UTC+1'],
  ])('notes %s as %s', (zone, note) => {
    expect(describeSchedule({ times, timezone: zone }, t).note).toBe(note);
  });

  it('notes the time zone and the dates left out', () => {
    const except = ['2027-12-25', '2027-12-26'];
    expect(describeSchedule({ times, timezone, except }, t).note).toBe(
      'Europe/Lisbon, except 2 dates',
    );
  });
});
