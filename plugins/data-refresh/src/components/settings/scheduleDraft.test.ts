import type { Schedule } from 'backstage-plugin-data-refresh-common';
import { draftOf, scheduleOf } from './scheduleDraft';

const timezone = 'Asia/Tokyo';
const except = ['2027-12-25'];

describe('a draft of a schedule', () => {
  it.each<Schedule>([
    'manual',
    { every: '1h30m' },
    { every: '15m', timezone, except },
    { times: ['06:00'], timezone },
    { times: ['07:15', '13:00'], days: ['tue', 'fri'], timezone, except },
    { cron: '0 6 L * *', timezone, except },
    { after: 'upstream' },
  ])('keeps %j intact', schedule => {
    const draft = draftOf(schedule, { every: '1d' }, 'UTC');
    expect(scheduleOf(draft)).toEqual({ value: schedule });
  });

  it('switches on to what the catalog says', () => {
    const catalog = { cron: '0 6 L * *', timezone };
    const draft = { ...draftOf('manual', catalog, 'UTC'), enabled: true };
    expect(scheduleOf(draft).value).toEqual(catalog);
  });

  it.each([
    [{ every: '' }, 'every'],
    [{ every: '1s' }, 'every'],
    [{ kind: 'daily', times: [''] }, 'times'],
    [{ kind: 'daily', times: ['06:00', '25:00'] }, 'times'],
    [{ kind: 'weekly', days: [] }, 'days'],
    [{ kind: 'cron', cron: '' }, 'cron'],
  ])('blames %j on its field', (change: object, field) => {
    const draft = { ...draftOf({ every: '1h' }, 'manual', 'UTC'), ...change };
    expect(scheduleOf(draft).problems?.[0].path).toContain(field);
  });
});
