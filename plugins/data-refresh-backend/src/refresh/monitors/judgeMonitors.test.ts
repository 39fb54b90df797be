import { range, sumBy } from 'lodash';
import { at } from '../../__testUtils__/times';
import { DAY, HOUR } from '../../platform/time';
import { acceptFailure } from './acceptFailure';
import { judgeMonitors } from './judgeMonitors';

const START = at('03-10 08:00');
const TODAY = Math.floor(START / DAY);
const COLUMNS = [{ name: 'amount', type: 'double' }];

const valuesOf = (rows, amount = rows * 10.5, nulls = 0) => ({
  rows,
  'sums:amount': amount,
  ...(rows > 0 && { 'nulls:amount': nulls }),
});

/** One dataset's monitors, with a clock. */
class Monitors {
  now = START;
  learned = { samples: [] };
  findings;

  /** Gives the monitors that have failed. */
  see(total, { days = [], after = HOUR, ...seen } = {}) {
    this.now += after;
    ({ learned: this.learned, findings: this.findings } = judgeMonitors(
      this.learned,
      {
        now: this.now,
        zone: 'UTC',
        query: 'first',
        reading: 'first',
        columns: COLUMNS,
        measurement: { total, days, repeats: [] },
        ...seen,
      },
    ));
    return Object.keys(this.learned.memory.failed);
  }

  /** A run a day later, or as `seen` says, over the days from `first` to `last`. */
  seeDays(first, last, ofDay = () => valuesOf(100), seen = {}) {
    const days = range(first, last + 1)
      .map(offset => ({ day: TODAY + offset, values: ofDay(offset) }))
      .filter(({ values }) => values.rows > 0);
    const total = valuesOf(
      sumBy(days, ({ values }) => values.rows),
      sumBy(days, ({ values }) => values['sums:amount']),
    );
    return this.see(total, { days, after: DAY, ...seen });
  }

  repeat(times, ...run) {
    return range(times).flatMap(() => this.see(...run));
  }

  accept(...kinds) {
    this.learned = kinds.reduce(acceptFailure, this.learned);
  }
}

let monitors;
beforeEach(() => {
  monitors = new Monitors();
});

describe('with runs as the history', () => {
  it('is pending until the fifth run, and then has two bands', () => {
    monitors.repeat(3, valuesOf(113));
    monitors.see(valuesOf(113));
    expect(monitors.findings.rows.state).toBe('pending');
    expect(monitors.see(valuesOf(60))).toEqual([]);
    expect(monitors.findings.rows.state).toBe('warned');
    expect(monitors.see(valuesOf(1130))).toEqual(['rows', 'sums']);
  });

  it('learns a warning, but no failure, and keeps little', () => {
    monitors.repeat(4, valuesOf(226));
    monitors.repeat(8, valuesOf(113));
    expect(monitors.findings.rows.state).toBe('passed');

    monitors.repeat(60, valuesOf(12), { after: 60_000 });
    expect(monitors.learned.samples.length).toBeLessThan(30);
    monitors.repeat(50, valuesOf(12), { after: 20 * DAY });
    expect(monitors.learned.samples.length).toBeLessThan(30);
    expect(monitors.findings.rows.deviations).toMatchObject([
      { state: 'failed', sentence: 'Rows: 12, usually 113.' },
    ]);
    expect(monitors.see(valuesOf(113))).toEqual([]);
  });

  it('lets what was marked as normal come back', () => {
    monitors.repeat(4, valuesOf(113));
    monitors.accept(...monitors.see(valuesOf(12)));
    monitors.repeat(60, valuesOf(113), { after: 12 * HOUR });
    expect(monitors.see(valuesOf(12))).toEqual([]);
    expect(monitors.see(valuesOf(5000))).toContain('rows');
  });

  it('follows a count that resets at midnight, from its first night', () => {
    const failed = range(9, 50).flatMap(hour =>
      monitors.see(valuesOf(50 * (hour % 24))),
    );
    expect(failed).toEqual([]);
  });

  it('restarts at an edit, except for what has failed', () => {
    monitors.repeat(4, valuesOf(113, 1000.5));
    expect(monitors.see(valuesOf(113, 100_000))).toEqual(['sums']);
    const edited = { query: 'second' };
    expect(monitors.repeat(9, valuesOf(2000, 100_000), edited)).toEqual(
      Array(9).fill('sums'),
    );
    expect(monitors.see(valuesOf(2000, 1000.5), edited)).toEqual([]);
  });

  it('keeps a failure, and raises none, while it cannot measure', () => {
    const unmeasured = { measurement: undefined, rows: 113 };
    monitors.repeat(4, valuesOf(113));
    expect(monitors.see({}, unmeasured)).toEqual([]);
    expect(monitors.see(valuesOf(113, 1186.5, 0.5))).toEqual(['nulls']);
    expect(monitors.see({}, unmeasured)).toEqual(['nulls']);
  });

  it('fails when data that changed daily stands still, until that is normal', () => {
    const see = fingerprint =>
      monitors.see(valuesOf(113), { after: DAY, fingerprint });
    expect(['a', ...'bcdefghiii'].flatMap(see)).toEqual([]);
    expect([...'iiiiii'].flatMap(see)).toEqual(Array(6).fill('freshness'));
    monitors.accept('freshness');
    expect([...'iiiiiiiiiiiiiiiiiiiiiiiiijjjjjj'].flatMap(see)).toEqual([]);
  });
});

describe("with the data's days as the history", () => {
  const except = (day, values) => offset =>
    offset === day ? values : valuesOf(100);
  const now = { after: 0 };

  it('judges neither today nor the oldest day as short', () => {
    for (const today of range(10)) {
      const ofDay = offset =>
        valuesOf([today, today - 30].includes(offset) ? 2 : 100);
      const after = today && DAY;
      expect(monitors.seeDays(today - 30, today, ofDay, { after })).toEqual([]);
    }
    expect(monitors.findings.rows.state).toBe('passed');
  });

  it('judges today as too high', () => {
    const fault = except(0, valuesOf(30, 31_500));
    expect(monitors.seeDays(-30, 0, fault, now)).toEqual(['sums']);
  });

  it('keeps a failed day until it is mended, through an edit', () => {
    const fault = except(-1, valuesOf(100, 105_000));
    monitors.seeDays(-30, 0, fault, now);
    for (const today of range(1, 20)) {
      const query = today < 10 ? 'first' : 'second';
      expect(monitors.seeDays(-30, today, fault, { query })).toEqual(['sums']);
    }
    expect(monitors.seeDays(-30, 20, undefined, { query: 'second' })).toEqual(
      [],
    );
  });

  it.each([
    ['an old day is rewritten', except(-20, valuesOf(100, 105_000)), 'sums'],
    ['every day is rewritten', () => valuesOf(100, 105_000), 'sums'],
    ['a day is lost', except(-20, valuesOf(0)), 'rows'],
    ['the newest days are lost', day => valuesOf(day < -3 ? 100 : 0), 'rows'],
    ['the oldest days are lost', day => valuesOf(day > -3 ? 100 : 0), 'rows'],
  ])('fails for as long as %s, or until that is normal', (_, fault, kind) => {
    monitors.seeDays(-30, 0, undefined, now);
    range(10).forEach(() =>
      expect(monitors.seeDays(-30, 0, fault, now)).toContain(kind),
    );
    monitors.accept(...monitors.seeDays(-30, 0, fault, now));
    expect(monitors.seeDays(-30, 0, fault, now)).toEqual([]);
  });

  it('follows a month-to-date window into the next month', () => {
    const failed = range(1, 40).flatMap(today =>
      monitors.seeDays(today < 22 ? -9 : 22, today),
    );
    expect(failed).toEqual([]);
  });

  it('learns that a source fills its newest day late', () => {
    const see = today =>
      monitors.seeDays(-30, today - 1, except(today - 1, valuesOf(10)));
    expect(see(1)).toContain('rows');
    expect(range(2, 9).flatMap(see)).toEqual([]);
  });
});

describe('an emptied dataset', () => {
  it('is held only after 35 days', () => {
    monitors.see(valuesOf(10));
    expect(monitors.see(valuesOf(0))).toEqual(['emptied']);
    expect(monitors.findings.emptied.holds).toBe(false);
    monitors.see(valuesOf(0), { after: 35 * DAY });
    expect(monitors.findings.emptied.holds).toBe(true);
  });

  it('passes if it was once small, may be empty, or was marked as normal', () => {
    expect([9, 20, 0].flatMap(rows => monitors.see(valuesOf(rows)))).toEqual(
      [],
    );

    monitors = new Monitors();
    monitors.repeat(5, valuesOf(500));
    expect(monitors.see(valuesOf(0), { mayBeEmpty: true })).toEqual([]);
    monitors.see(valuesOf(500));
    expect(monitors.see(valuesOf(0))).toEqual(['emptied']);
    monitors.accept('emptied');
    expect([0, 500, 0].flatMap(rows => monitors.see(valuesOf(rows)))).toEqual(
      [],
    );
  });

  it('does not include a NULL in a short list that comes and goes', () => {
    [3, 1].forEach(rows => monitors.see(valuesOf(rows)));
    expect(monitors.see(valuesOf(1, 0, 1))).toEqual([]);
  });

  it('includes a column that is all NULL, for as long as it is', () => {
    monitors.see(valuesOf(1));
    expect(monitors.repeat(2, valuesOf(1, 0, 1))).toEqual([
      'emptied',
      'emptied',
    ]);
    expect(monitors.see(valuesOf(2, 0, 1))).toEqual(['emptied']);
    const unmeasured = { measurement: undefined, rows: 2 };
    expect(monitors.see({}, unmeasured)).toEqual(['emptied']);
    expect(monitors.see(valuesOf(2))).toEqual([]);
  });
});

describe('a column', () => {
  const typed = type => ({ columns: [{ name: 'amount', type }] });

  it('may become another number, or anything once it is read differently', () => {
    monitors.see(valuesOf(20));
    expect(monitors.see(valuesOf(20), typed('bigint'))).toEqual([]);
    expect(monitors.see(valuesOf(20), typed('text'))).toEqual(['columns']);
    const upgraded = { ...typed('text'), reading: 'second' };
    expect(monitors.see(valuesOf(20), upgraded)).toEqual([]);
  });

  it('may go with an edit. If it went before, the failure stands but holds nothing', () => {
    const other = { columns: [{ name: 'other', type: 'text' }] };
    monitors.see(valuesOf(20));
    expect(monitors.see(valuesOf(20), { ...other, query: 'second' })).toEqual(
      [],
    );
    monitors.see(valuesOf(20), { query: 'second' });
    expect(monitors.findings.columns.holds).toBe(true);
    expect(monitors.see(valuesOf(20), { query: 'third' })).toEqual(['columns']);
    expect(monitors.findings.columns.holds).toBe(false);
  });
});

describe('the monitor of keys', () => {
  it('watches the next unique column once the first has left the data', () => {
    const keyed = new Monitors();
    const see = counts => {
      const repeats = Object.entries(counts).map(([column, count]) => ({
        column,
        count,
      }));
      const total = valuesOf(100);
      return keyed.see(total, { measurement: { total, days: [], repeats } });
    };

    expect(see({ id: 0, order_no: 0 })).toEqual([]);
    expect(see({ order_no: 0 })).toEqual([]);
    expect(see({ order_no: 5 })).toEqual(['keys']);
  });
});
