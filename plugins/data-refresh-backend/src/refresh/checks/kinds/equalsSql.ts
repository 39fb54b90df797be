import type { Dialect, TemporalType } from 'backstage-plugin-data-refresh-node';
import { DateTime } from 'luxon';

/** A condition that a column holds a value. Undefined if no column of that type can. */
type Comparison = (
  dialect: Dialect,
  column: string,
  value: string,
) => string | undefined;

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const TIME = /^([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?$/;
const MOMENT =
  /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d[\d:.]*) ?(Z|[-+]\d\d(?::?\d\d)?)?)?$/;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const TRUTHS = new Map([
  ['true', true],
  ['false', false],
  ['1', true],
  ['0', false],
]);

const asText: Comparison = (dialect, column, value) =>
  `${dialect.cast(column, 'text')} = ${dialect.string(value)}`;

function asLiteral(
  type: Parameters<Dialect['literal']>[0],
  form: RegExp = /^/,
): Comparison {
  return (dialect, column, value) =>
    form.test(value)
      ? `${column} = ${dialect.literal(type, value)}`
      : undefined;
}

const asBoolean: Comparison = (_, column, value) => {
  const truth = TRUTHS.get(value.toLowerCase());
  return truth === undefined ? undefined : `${column} = ${truth}`;
};

const asInteger: Comparison = (_, column, value) => {
  // MySQL's booleans are integers.
  const number = String(Number(TRUTHS.get(value.toLowerCase())));
  const literal = [value, number].find(each => /^[-+]?\d+(\.0*)?$/.test(each));
  return literal && `${column} = ${literal}`;
};

const asFraction: Comparison = (dialect, column, value) => {
  if (NUMBER.test(value)) {
    return `${column} = ${value}`;
  }
  // A DuckDB decimal holds none of these, and would refuse to compare with one.
  const [, odd] = /^(nan|-?inf)(inity)?$/.exec(value.toLowerCase()) ?? [];
  return odd && `lower(${dialect.cast(column, 'text')}) like '${odd}%'`;
};

/** A float that holds 0.1 does not equal the decimal 0.1. */
const asFloat: Comparison = (dialect, column, value) =>
  NUMBER.test(value)
    ? `${column} = ${dialect.cast(value, 'float')}`
    : asFraction(dialect, column, value);

function asMoment(type: TemporalType): Comparison {
  return (dialect, column, value) => {
    const [odd] = dialect.oddDates?.exec(value.toLowerCase()) ?? [];
    if (odd) {
      return `${dialect.cast(column, 'text')} like '${odd}%'`;
    }
    const [, day, time = '00:00', offset = ''] = MOMENT.exec(value) ?? [];
    const moment = DateTime.fromISO(`${day}T${time}${offset}`, { zone: 'utc' });
    if (!moment.isValid || (offset && type !== 'timestamptz')) {
      return undefined;
    }
    if (offset) {
      const fraction = /\.\d+/.exec(time)?.[0] ?? '';
      return `${column} = ${dialect.instant(moment.toFormat('yyyy-MM-dd HH:mm:ss') + fraction)}`;
    }
    if (type === 'date') {
      return /[1-9]/.test(time)
        ? undefined
        : asLiteral(type)(dialect, column, day);
    }
    const seconds = time.length > 5 ? '' : ':00';
    return asLiteral(type)(dialect, column, `${day} ${time}${seconds}`);
  };
}

const COMPARISONS: Partial<Record<string, Comparison>> = {
  boolean: asBoolean,
  smallint: asInteger,
  integer: asInteger,
  bigint: asInteger,
  hugeint: asInteger,
  bignum: asInteger,
  decimal: asFraction,
  double: asFraction,
  float: asFloat,
  date: asMoment('date'),
  timestamp: asMoment('timestamp'),
  timestamp_ns: asMoment('timestamp'),
  timestamptz: asMoment('timestamptz'),
  time: asLiteral('time', TIME),
  uuid: asLiteral('uuid', UUID),
  timetz: asLiteral('timetz'),
  interval: asLiteral('interval'),
};

/**
 * A condition that a column holds a value, compared in the column's type.
 * Undefined if the type has no such value. That is not left to the engine,
 * since MySQL would take 'unknown' for the number 0.
 */
export function equalsSql(
  dialect: Dialect,
  column: string,
  type: string,
  value: string,
): string | undefined {
  return (COMPARISONS[type] ?? asText)(dialect, column, value);
}
