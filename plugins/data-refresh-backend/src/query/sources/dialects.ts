import {
  standardDialect,
  type Dialect,
  type NamePart,
  type QuerySourceType,
  type SqlDialect,
} from 'backstage-plugin-data-refresh-node';

const duckdb: Dialect = { ...standardDialect, oddDates: /^-?infinity$/ };

const postgres: Dialect = {
  ...duckdb,
  // Whether a backslash escapes depends on standard_conforming_strings.
  string: text =>
    text.includes('\\')
      ? `E${standardDialect.string(text.replaceAll('\\', '\\\\'))}`
      : standardDialect.string(text),
  // For money and oid.
  castable: (sql, type) =>
    ['decimal', 'bigint'].includes(type) ? `cast(${sql} as ${type})` : sql,
};

const MYSQL_TYPES = {
  text: 'char',
  float: 'float',
  double: 'double',
  date: 'date',
  timestamp: 'datetime(6)',
};

const mysql: Dialect = {
  ...standardDialect,
  identifier: name => `\`${name.replaceAll('`', '``')}\``,
  table: parts => parts.map(({ name }) => mysql.identifier(name)).join('.'),
  // Whether a backslash escapes depends on the server's sql_mode.
  string: text =>
    text.includes('\\')
      ? `_utf8mb4 x'${Buffer.from(text).toString('hex')}'`
      : standardDialect.string(text),
  literal: (type, text) =>
    type === 'date' ? `date ${mysql.string(text)}` : mysql.string(text),
  instant: utc => `convert_tz('${utc}', '+00:00', @@time_zone)`,
  cast: (sql, type) => `cast(${sql} as ${MYSQL_TYPES[type]})`,
  // MySQL computes on local times, which jump when clocks change.
  addSeconds: (sql, seconds, type) =>
    type === 'timestamptz'
      ? `from_unixtime(unix_timestamp(${sql}) + ${seconds})`
      : `(${sql} + interval ${seconds} second)`,
  secondsBetween: (from, to, type) =>
    type === 'timestamptz'
      ? `truncate(unix_timestamp(${to}) - unix_timestamp(${from}), 0)`
      : `timestampdiff(second, ${from}, ${to})`,
  // A TIMESTAMP is read in the session's zone.
  truncate: (sql, unit) =>
    `cast(date_format(${sql}, '%Y-%m-%d ${unit === 'hour' ? '%H' : '00'}:00:00') as datetime)`,
  // For geometry.
  castable: (sql, type) =>
    type === 'text'
      ? `if(charset(${sql}) = 'binary', hex(${sql}), concat(${sql}))`
      : sql,
  oddDates: /^0000-00-00/,
};

export const DIALECTS: Record<SqlDialect, Dialect> = {
  postgres,
  duckdb,
  mysql,
};

export function dialectOf({ dialect }: QuerySourceType): Dialect | undefined {
  return typeof dialect === 'string' ? DIALECTS[dialect] : dialect;
}

/** Splits `schema.table`, where a part that has a dot in it is written in quotes. */
export function tableParts(name: string): NamePart[] {
  return [...name.matchAll(/"((?:[^"]|"")+)"|`([^`]+)`|[^.]+/g)].map(
    ([bare, quoted, ticked]) => ({
      name: quoted?.replaceAll('""', '"') ?? ticked ?? bare,
      quoted: (quoted ?? ticked) !== undefined,
    }),
  );
}
