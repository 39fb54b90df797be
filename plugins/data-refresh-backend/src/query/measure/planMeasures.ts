import type { Column } from 'backstage-plugin-data-refresh-common';
import snakeCase from 'lodash/snakeCase';
import sortBy from 'lodash/sortBy';

/** The columns that each measure reads. */
export interface MeasurePlan {
  /** The column that says which day a row belongs to. */
  time?: string;
  sums: string[];
  nulls: string[];
  keys: string[];
  /** Those that turn out to have many values are left out of the result. */
  categories: string[];
}

const MOST = { sums: 30, nulls: 100, keys: 2, categories: 20 };

const ID = /(^|_)(id|key|uuid|guid|pk|sk)$|^id_|_(no|nr|number)$/;
const LABEL_NUMBER =
  /^(year|quarter|month|week|weekday|day|hour|minute)$|(^|_)(zip|code)$/;
/** Names of time columns that do not say when a row arrived: their values change, or mean something else. */
const NO_EVENT_TIME =
  /(^|_)(updated?|modified|changed|last|due|expir\w+|birth\w*|dob|end|until|deleted|synced)(_|$)/;
const EVENT_TIME = /^(day|date|time|timestamp|ts)$|(^|_)(created|event)(_|$)/;

/** What a reader would have to treat differently. A wider number or a finer time is the same kind. */
export function kindOf({ type }: Column): string {
  if (
    /^(smallint|integer|bigint|hugeint|bignum|decimal|float|double)$/.test(type)
  ) {
    return 'number';
  }
  if (/^(date|timestamp|timestamp_ns|timestamptz)$/.test(type)) {
    return 'date';
  }
  if (/\[\]$|\(/.test(type)) {
    return 'nested';
  }
  return type === 'uuid' ? 'text' : type;
}

/** Chooses what to measure from the names and types of the columns. */
export function planMeasures(columns: Column[]): MeasurePlan {
  const named = (...kinds: string[]): string[] =>
    columns.flatMap(each => (kinds.includes(kindOf(each)) ? each.name : []));
  const isLike = (pattern: RegExp, name: string): boolean =>
    pattern.test(snakeCase(name));
  const ids = named('number', 'text').filter(name => isLike(ID, name));

  return {
    time: sortBy(
      named('date').filter(name => !isLike(NO_EVENT_TIME, name)),
      name => !isLike(EVENT_TIME, name),
    )[0],
    sums: named('number')
      .filter(name => !ids.includes(name) && !isLike(LABEL_NUMBER, name))
      .slice(0, MOST.sums),
    nulls: columns.slice(0, MOST.nulls).map(({ name }) => name),
    keys: sortBy(ids, name => snakeCase(name) !== 'id').slice(0, MOST.keys),
    categories: named('text', 'boolean')
      .filter(name => !ids.includes(name))
      .slice(0, MOST.categories),
  };
}
