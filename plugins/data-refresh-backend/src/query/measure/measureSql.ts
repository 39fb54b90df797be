import type { Dialect } from 'backstage-plugin-data-refresh-node';
import mapValues from 'lodash/mapValues';
import { dateOfDay, dayOfDate } from '../../platform/time';
import {
  categoryKey,
  nullsKey,
  ROWS,
  sumKey,
  type Measurement,
  type Values,
} from './Measurement';
import type { MeasurePlan } from './planMeasures';

/** How far back days are measured and kept: a year, and the weeks around it. */
export const DAYS_KEPT = 400;
/** A column with more values than this is no category. */
export const MOST_VALUES = 20;
/** How many category columns a plan should be left with. */
export const MOST_CATEGORIES = 5;
/** The first rows are enough to rule out most columns as categories. */
export const PROBED_ROWS = 2_000;
export const MAX_MEASURE_ROWS =
  (DAYS_KEPT + 3) * (1 + MOST_CATEGORIES * MOST_VALUES);

// The `part` of a result row. Categories count up from zero, and keys down.
export const WHOLE_DAY = -1;
export const FIRST_KEY = -2;

export interface MeasureScope {
  /** The FROM clause, with any WHERE. */
  from: string;
  /** The first and last day to tell apart. Other rows count only towards the total. */
  since: number;
  today: number;
}

/** The one query that measures everything in a plan. Its session must be in the zone of the days. */
export function measureSql(
  { time, sums, nulls, keys, categories }: MeasurePlan,
  dialect: Pick<Dialect, 'identifier' | 'alias' | 'cast' | 'literal'>,
  { from, since, today }: MeasureScope,
): string {
  const { identifier, alias, cast, literal } = dialect;
  const select = (values: Record<string, string>): string =>
    `select ${Object.entries(values)
      .map(([name, sql]) => `${sql} as ${alias(name)}`)
      .join(', ')}`;
  const numbered = (
    prefix: string,
    columns: string[],
    sql: (column: string) => string,
  ): Record<string, string> =>
    Object.fromEntries(
      columns.map((name, index) => [prefix + index, sql(identifier(name))]),
    );
  const positions = (count: number): string =>
    Array.from({ length: count }, (_, index) => index + 1).join(', ');

  const at = time && identifier(time);
  const groups = {
    ...(at && {
      on_day: `case when ${at} >= ${literal('date', dateOfDay(since))} and ${at} < ${literal('date', dateOfDay(today + 1))} then ${cast(at, 'date')} end`,
    }),
    ...numbered('k', categories, column => column),
  };
  const amounts = {
    ...numbered('s', sums, column => `sum(${cast(column, 'double')})`),
    ...numbered('n', nulls, column => `count(${column})`),
  };
  const groupCount = Object.keys(groups).length;
  const grouped = [
    select({
      ...groups,
      ...(at && { newest: `max(${at})` }),
      total: 'count(*)',
      ...amounts,
    }),
    from,
    ...(groupCount > 0 ? [`group by ${positions(groupCount)}`] : []),
  ].join('\n');

  const added = (name: string): string => cast(`sum(${alias(name)})`, 'double');
  const noText = cast('null', 'text');
  const row = (part: number, values: Record<string, string>): string =>
    select({
      part: String(part),
      on_day: at ? cast(alias('on_day'), 'text') : noText,
      label: noText,
      total: added('total'),
      ...mapValues(amounts, () => cast('null', 'double')),
      ...values,
    });
  const groupBy = (...names: string[]): string => {
    const all = [...(at ? ['on_day'] : []), ...names];
    return all.length > 0 ? ` group by ${all.map(alias).join(', ')}` : '';
  };

  return `with measured as (\n${grouped}\n)\n${[
    `${row(WHOLE_DAY, {
      ...(at && { label: cast(`max(${alias('newest')})`, 'text') }),
      ...mapValues(amounts, (_, name) => added(name)),
    })} from measured${groupBy()}`,
    ...categories.map((_, index) => {
      const value = alias(`k${index}`);
      return `${row(index, { label: cast(value, 'text') })} from measured where ${value} is not null and (select count(distinct ${value}) from measured) <= ${MOST_VALUES}${groupBy(`k${index}`)}`;
    }),
    ...keys.map(identifier).map(
      (key, index) =>
        `${row(FIRST_KEY - index, {
          on_day: noText,
          total: cast(`count(${key}) - count(distinct ${key})`, 'double'),
        })}\n${from}`,
    ),
  ].join('\nunion all\n')}`;
}

/** Turns counts of values into shares of NULLs, and drops what is no number. */
function finished(counts: Values, plan: MeasurePlan, split: string[]): Values {
  const rows = counts[ROWS] ?? 0;
  const all: Values = {
    ...counts,
    ...Object.fromEntries([
      [ROWS, rows],
      ...split.map(column => [categoryKey(column), rows]),
      ...plan.nulls.map(nullsKey).map(key => [key, 1 - counts[key] / rows]),
    ]),
  };
  return Object.fromEntries(
    Object.entries(all)
      .filter(([, value]) => Number.isFinite(value))
      // The last digits of a sum depend on the order in which it was added.
      .map(([key, value]) => [key, Number(value.toPrecision(10))]),
  );
}

/** Reads the rows that `measureSql` gave for the same plan. */
export function toMeasurement(
  plan: MeasurePlan,
  rows: Record<string, unknown>[],
): Measurement {
  const total: Values = {};
  const days = new Map<number, Values>();
  const split = new Set<string>();
  const repeats: Measurement['repeats'] = [];
  let newest: string | undefined;

  for (const row of rows) {
    const part = Number(row.part);
    if (part <= FIRST_KEY) {
      const column = plan.keys[FIRST_KEY - part];
      repeats[FIRST_KEY - part] = { column, count: Number(row.total) };
      continue;
    }
    const day = dayOfDate(String(row.on_day));
    const ofDay = days.get(day) ?? {};
    const add = (key: string, amount: unknown): void => {
      total[key] = (total[key] ?? 0) + Number(amount);
      ofDay[key] = (ofDay[key] ?? 0) + Number(amount);
    };
    // DuckDB's client drops a U+FEFF that starts a text, and others keep it.
    const label = String(row.label).replace(/^\ufeff+/, '');
    if (part === WHOLE_DAY) {
      add(ROWS, row.total);
      plan.sums.forEach((name, at) => add(sumKey(name), row[`s${at}`]));
      plan.nulls.forEach((name, at) => add(nullsKey(name), row[`n${at}`]));
    } else {
      split.add(plan.categories[part]);
      add(categoryKey(plan.categories[part], label.slice(0, 100)), row.total);
    }
    if (!Number.isNaN(day)) {
      days.set(day, ofDay);
      if (part === WHOLE_DAY && label > (newest ?? '')) {
        newest = label;
      }
    }
  }

  return {
    total: finished(total, plan, [...split]),
    days: [...days]
      .sort(([a], [b]) => a - b)
      .map(([day, counts]) => ({
        day,
        values: finished(counts, plan, [...split]),
      })),
    newest,
    repeats,
  };
}
