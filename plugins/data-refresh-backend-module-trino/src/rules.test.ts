import { parsePage } from './Page';
import { settingsSchema } from './settings';
import { toQuery } from './toQuery';
import { withOffset } from './withOffset';

describe('toQuery', () => {
  it.each([
    ["/* a */ SELECT ';--' ; ; -- b", "/* a */ SELECT ';--'"],
    ['(values 1);/**/', '(values 1)'],
    ['table "a;"', 'table "a;"'],
    ['select 1 /* open', 'select 1 /* open'],
  ])('takes %j', (sql, query) => expect(toQuery(sql)).toBe(query));

  it.each([
    '',
    'insert into t select 1',
    '-- select\rdelete from t',
    '/* /* */ drop table t -- */ select 1',
    'explain analyze delete from t',
    "execute immediate 'drop table t'",
    'call system.sync()',
    'selection',
  ])('refuses %j', sql => expect(() => toQuery(sql)).toThrow(/Only a query/));
});

describe('parsePage', () => {
  it('keeps the digits of long integers, and changes nothing else', () => {
    const { data } = parsePage(
      String.raw`{"id":"q","data":[[-9007199254740993,{"k": 9007199254740993},0.30000000000000004,1.2345678901234567E18,"\\",",12345678901234567\"",7]]}`,
    );
    expect(data).toEqual([
      [
        '-9007199254740993',
        { k: '9007199254740993' },
        0.30000000000000004,
        1.2345678901234568e18,
        '\\',
        ',12345678901234567"',
        7,
      ],
    ]);
  });
});

describe('withOffset', () => {
  it.each(['America/New_York', 'Australia/Lord_Howe', 'Europe/London'])(
    'gives each moment of a year in %s back, or refuses a time that came twice',
    timeZone => {
      const clock = new Intl.DateTimeFormat('sv', {
        timeZone,
        dateStyle: 'short',
        timeStyle: 'medium',
      });
      const shown = new Map<string, number[]>();
      for (let step = 0; step < 365 * 48; step++) {
        const moment = Date.UTC(2027, 0, 1) + step * 1_800_000;
        const text = `${clock.format(moment)} ${timeZone}`;
        shown.set(text, [...(shown.get(text) ?? []), moment]);
      }
      const wrong = [...shown].filter(([text, moments]) => {
        try {
          return Date.parse(withOffset(text, 'c')) !== Number(`${moments}`);
        } catch {
          return moments.length === 1;
        }
      });
      expect(wrong).toEqual([]);
      expect(shown.size).toBeLessThan(365 * 48);
    },
  );

  it('says how to read a repeated time', () => {
    expect(() =>
      withOffset('2027-11-07 01:30:00 America/New_York', 'at'),
    ).toThrow(/"at".*AT TIME ZONE 'UTC'/);
  });
});

describe('the settings', () => {
  const url = 'https://trino.example.com';
  it.each([
    [{ url }, 'username'],
    [{ url, username: 'a', password: 'b', token: 'c' }, 'token'],
    [{ url: 'http://localhost.example.com', token: 'c' }, 'url'],
    [{ url, username: 'a', schema: 's' }, 'catalog'],
    [{ url, username: 'a\nb' }, 'username'],
  ])('refuse %j', (settings, key) => {
    expect(settingsSchema.safeParse(settings).error?.issues).toMatchObject([
      { path: [key] },
    ]);
  });
});
