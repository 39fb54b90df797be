/* eslint-disable @backstage/no-relative-monorepo-imports */
import { memoize, range, sumBy } from 'lodash';
import {
  DAY,
  HOUR,
} from '../../../../../plugins/data-refresh-backend/src/platform/time';
import {
  categoryKey,
  nullsKey,
  ROWS,
  sumKey,
  type Measurement,
  type Values,
} from '../../../../../plugins/data-refresh-backend/src/query/measure/Measurement';

const CHANNELS = { web: 0.5, shop: 0.3, phone: 0.15, app: 0.05 };
const PRICES = { revenue: 40, cost: 25, tax: 8, units: 3, fees: 1 };
const NULL_SHARES = { coupon: 0.7, region: 0.02 };

export const COLUMNS = [
  ...[...Object.keys(PRICES), 'invoiced'].map(name => ({
    name,
    type: 'double',
  })),
  ...[...Object.keys(NULL_SHARES), 'channel'].map(name => ({
    name,
    type: 'text',
  })),
];

/** What a business did on each day, and its luck. */
export interface Business {
  countOn(day: number): number;
  random(): number;
}

/** A kind of dashboard, and what a run of it measures at a time. */
export interface Shape {
  name: string;
  every: number;
  of(business: Business): (now: number) => Measurement;
}

function dayOf(time: number): number {
  return Math.floor(time / DAY);
}

function dateOf(day: number): number {
  return new Date(day * DAY).getUTCDate();
}

/** The ten measures of some rows: their count, six sums, two shares of NULLs and a category. */
function measure(
  expected: number,
  { random }: Business,
  monthEndRows = 0,
): Values {
  const chance = (mean: number): number =>
    Math.max(0, mean + Math.sqrt(6 * mean) * (random() - random()));
  const channels = Object.entries(CHANNELS).map(
    ([name, share]) =>
      [
        categoryKey('channel', name),
        Math.round(chance(expected * share)),
      ] as const,
  );
  const rows = sumBy(channels, ([, count]) => count);
  const amount = (price: number, count: number): number =>
    rows && price * chance(count) * (0.9 + 0.2 * random());
  return Object.fromEntries([
    [ROWS, rows],
    [categoryKey('channel'), rows],
    ...channels.filter(([, count]) => count > 0),
    ...Object.entries(PRICES).map(([name, price]) => [
      sumKey(name),
      amount(price, rows),
    ]),
    [sumKey('invoiced'), amount(10, rows + 5 * monthEndRows)],
    ...Object.entries(rows > 0 ? NULL_SHARES : {}).map(([name, share]) => [
      nullsKey(name),
      Math.min(1, Math.round(chance(rows * share)) / rows),
    ]),
  ]);
}

/** A day's measures, or those of a part of it. Six times as much is invoiced on a month's last day. */
function measureDay(business: Business, day: number, part = 1): Values {
  const count = business.countOn(day) * part;
  return measure(count, business, dateOf(day + 1) === 1 ? count : 0);
}

function added(parts: Values[]): Values {
  const rows = sumBy(parts, ROWS);
  const total: Values = { [ROWS]: 0 };
  for (const part of parts) {
    for (const [key, value] of Object.entries(part)) {
      const weight = key.startsWith('nulls') ? part[ROWS] / rows : 1;
      total[key] = (total[key] ?? 0) + value * weight;
    }
  }
  return total;
}

/** The whole days from `firstDay` on, and today so far. Only with `timed` do the rows say which day they are of. */
function window(
  name: string,
  firstDay: (today: number) => number,
  { timed = false, rolls = false } = {},
): Shape {
  return {
    name,
    every: DAY,
    of(business) {
      const whole = memoize((day: number) => measureDay(business, day));
      return now => {
        const today = dayOf(now);
        const part = (now % DAY) / DAY;
        const days = [
          ...range(firstDay(today), today).map((day, index) => ({
            day,
            values:
              rolls && index === 0
                ? measureDay(business, day, 1 - part)
                : whole(day),
          })),
          { day: today, values: measureDay(business, today, part) },
        ];
        return {
          total: added(days.map(({ values }) => values)),
          days: timed ? days.filter(({ values }) => values[ROWS] > 0) : [],
          newest: timed ? String(now) : undefined,
          repeats: [],
        };
      };
    },
  };
}

const sinceMidnight: Shape = {
  name: 'today so far',
  every: HOUR,
  of(business) {
    const ofHour = memoize((hour: number) =>
      measureDay(business, Math.floor(hour / 24), 1 / 24),
    );
    return now => ({
      total: added(
        range(dayOf(now) * 24, now / HOUR).map(hour => ofHour(hour)),
      ),
      days: [],
      repeats: [],
    });
  },
};

const smallList: Shape = {
  name: 'a small list',
  every: DAY,
  of: business => () => ({
    total: measure(6 * business.random() ** 2, business),
    days: [],
    repeats: [],
  }),
};

const allDays = window('all days', today => today - 390, { timed: true });
const rolling = window('the last 90 days', today => today - 90, {
  timed: true,
  rolls: true,
});

/** Of every ten dashboards. */
export const SHAPES = [
  rolling,
  window('month to date', today => today - dateOf(today) + 1, { timed: true }),
  window('totals of 7 days', today => today - 7, { rolls: true }),
  window('totals of 30 days', today => today - 30, { rolls: true }),
  smallList,
  sinceMidnight,
  rolling,
  allDays,
  allDays,
  allDays,
];
