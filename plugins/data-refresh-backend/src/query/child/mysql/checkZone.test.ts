import { mayConvertZone } from './checkZone';

describe('mayConvertZone', () => {
  it.each([
    'select * from e',
    'select id, t, e.t as u from e order by t desc',
    'select distinct `T` from e order by t',
    'select max(`t`) as newest, count(distinct t) from e where t is not null',
    "select date(d), 't?', current_date, unix_timestamp() from e -- date(t)",
  ])('passes %s', sql => {
    expect(mayConvertZone(sql, ['t', 'u'])).toBe(false);
  });

  it.each([
    'select date(t) from e',
    'select *, hour(e.`t`) from e',
    'select date(max(t)) from e',
    'select cast(t as date) from e',
    'select coalesce(d, t, d) from e',
    'select date(x) from (select t as x from e) s',
    'select t as u from e having hour(u) = 1',
    "select id from e where t >= '2027-01-01'",
    'select t + interval 1 day from e',
    'select from_unixtime(id) from e',
    'select unix_timestamp(d) from e',
  ])('stops %s', sql => {
    expect(mayConvertZone(sql, ['t', 'u'])).toBe(true);
  });
});
