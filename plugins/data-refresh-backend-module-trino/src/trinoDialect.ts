import {
  standardDialect,
  type Dialect,
} from 'backstage-plugin-data-refresh-node';

const { identifier, string } = standardDialect;

const TYPE_NAMES = { text: 'varchar', float: 'real', double: 'double' };

/** A value of Trino's keeps a zone of its own, by which a plain cast would find its day. */
const onClocksOf = (sql: string, zoneSql: string): string =>
  `at_timezone(cast(${sql} as timestamp(9) with time zone), ${zoneSql})`;

const asTimestamp = (sql: string): string => `cast(${sql} as timestamp(9))`;

export const trinoDialect: Dialect = {
  ...standardDialect,
  alias: identifier,
  literal(type, text) {
    if (type === 'interval') {
      const fields = /^-?\d+-\d+$/.test(text)
        ? 'year to month'
        : 'day to second';
      return `interval ${string(text)} ${fields}`;
    }
    // Beside a column with a zone, a value without one is in the session's.
    return `${type.replace(/tz$/, '')} ${string(text)}`;
  },
  instant: utc => `timestamp ${string(`${utc} UTC`)}`,
  cast(sql, type) {
    if (type === 'date') {
      return `cast(${onClocksOf(sql, 'current_timezone()')} as date)`;
    }
    return type === 'timestamp'
      ? asTimestamp(sql)
      : `cast(${sql} as ${TYPE_NAMES[type]})`;
  },
  addSeconds: (sql, seconds) => `date_add('second', ${seconds}, ${sql})`,
  secondsBetween: (from, to) => `date_diff('second', ${from}, ${to})`,
  truncate(sql, unit, { type, zone }) {
    const local = type === 'timestamptz' ? onClocksOf(sql, string(zone)) : sql;
    return `date_trunc('${unit}', ${asTimestamp(local)})`;
  },
};
