/**
 * The column types that hold a date or a time.
 *
 * @public
 */
export type TemporalType = 'date' | 'timestamp' | 'timestamptz';

/**
 * One part of `catalog.schema.table`, and whether its author put it in quotes.
 *
 * @public
 */
export interface NamePart {
  name: string;
  quoted: boolean;
}

/**
 * How to write the SQL of built-in checks for one engine. Every member gives
 * SQL. A parameter named `sql` is an expression; other text must be escaped.
 *
 * @public
 */
export interface Dialect {
  /** A column's name, as the author of a check wrote it. */
  identifier(name: string): string;
  /** A lower-case name after `as`, written so that the result has exactly that name. */
  alias(name: string): string;
  table(parts: NamePart[]): string;
  string(text: string): string;
  /**
   * A value to compare with a column of that type. A `timestamptz` is a local
   * time of the session. A `date` must also compare with both kinds of
   * timestamp, as the first moment of that day.
   */
  literal(
    type: TemporalType | 'time' | 'timetz' | 'interval' | 'uuid',
    text: string,
  ): string;
  /** A moment, given as `2027-03-04 10:00:00` in UTC, perhaps with a fraction. */
  instant(utc: string): string;
  /** A `float` has single precision. A `timestamptz` becomes a date in the session's zone. */
  cast(
    sql: string,
    type: 'text' | 'float' | 'double' | 'date' | 'timestamp',
  ): string;
  /** A timestamp of the given type, moved by a whole number of seconds. */
  addSeconds(
    sql: string,
    seconds: number,
    type: Exclude<TemporalType, 'date'>,
  ): string;
  /** The whole seconds from one timestamp to another of the same type. */
  secondsBetween(
    fromSql: string,
    toSql: string,
    type: Exclude<TemporalType, 'date'>,
  ): string;
  /**
   * The start of a value's day or hour on the clocks of `zone`, as a timestamp
   * without a zone. Only a `timestamptz` is converted. The session is in `zone`.
   */
  truncate(
    sql: string,
    unit: 'day' | 'hour',
    of: { type: TemporalType; zone: string },
  ): string;
  /**
   * A column that the driver reads as `type`, in a form that `cast` accepts.
   * Only for an engine with types that it refuses to cast, such as money.
   */
  castable?(sql: string, type: string): string;
  /** How the values begin that a date column can hold and that are no dates. */
  oddDates?: RegExp;
  /**
   * A query that reads no data, and gives at most one row about a table:
   * `row_count`, and `changed_at` as a `timestamptz`. Each is NULL unless it is
   * exact. `changed_at` may also move when no row has changed. It is run as it
   * is, so it may be a `metadataRequest` that the driver answers without SQL.
   */
  tableMetadata?(parts: NamePart[]): string;
}

const identifier = (name: string): string => `"${name.replaceAll('"', '""')}"`;
const string = (text: string): string => `'${text.replaceAll("'", "''")}'`;

const TYPE_NAMES = {
  text: 'text',
  float: 'real',
  double: 'double precision',
  date: 'date',
  timestamp: 'timestamp',
};

/**
 * The SQL that PostgreSQL and DuckDB share, to spread into another dialect. Its
 * members do not call each other: replace `table` along with `identifier`.
 *
 * @public
 */
export const standardDialect: Dialect = {
  identifier,
  alias: name => name,
  table: parts => parts.map(({ name }) => identifier(name)).join('.'),
  string,
  // Quoted text is read in the type of the column beside it.
  literal: (type, text) =>
    type === 'date' ? `date ${string(text)}` : string(text),
  instant: utc => `timestamptz ${string(`${utc}+00`)}`,
  cast: (sql, type) => `cast(${sql} as ${TYPE_NAMES[type]})`,
  addSeconds: (sql, seconds) => `(${sql} + interval '${seconds} seconds')`,
  secondsBetween: (from, to) =>
    `trunc(extract(epoch from ${to}) - extract(epoch from ${from}))`,
  truncate: (sql, unit, { type, zone }) =>
    type === 'timestamptz'
      ? `date_trunc('${unit}', (${sql}) at time zone ${string(zone)})`
      : `date_trunc('${unit}', cast(${sql} as timestamp))`,
};
