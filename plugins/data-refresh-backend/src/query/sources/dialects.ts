import type { SqlDialect } from 'backstage-plugin-data-refresh-node';

/** How the SQL of built-in checks differs between engines. */
export interface Dialect {
  identifier(name: string): string;
  string(text: string): string;
  /** A moment, given as a date and time in UTC. */
  instant(utc: string): string;
  textType: string;
  /** Of single precision. */
  floatType: string;
  /** How the values begin that a date column can hold and that are no dates. */
  oddDates: RegExp;
}

const standard: Dialect = {
  identifier: name => `"${name.replaceAll('"', '""')}"`,
  string: text => `'${text.replaceAll("'", "''")}'`,
  instant: utc => `timestamptz '${utc}+00'`,
  textType: 'text',
  floatType: 'real',
  oddDates: /^-?infinity$/,
};

export const DIALECTS: Record<SqlDialect, Dialect> = {
  postgres: {
    ...standard,
    // Whether a backslash escapes depends on standard_conforming_strings.
    string: text =>
      text.includes('\\')
        ? `E${standard.string(text.replaceAll('\\', '\\\\'))}`
        : standard.string(text),
  },
  duckdb: standard,
  mysql: {
    identifier: name => `\`${name.replaceAll('`', '``')}\``,
    // Whether a backslash escapes depends on the server's sql_mode.
    string: text =>
      text.includes('\\')
        ? `_utf8mb4 x'${Buffer.from(text).toString('hex')}'`
        : standard.string(text),
    instant: utc => `convert_tz('${utc}', '+00:00', @@time_zone)`,
    textType: 'char',
    floatType: 'float',
    oddDates: /^0000-00-00/,
  },
};

/** `schema.table`, where a part that has a dot in it is written in quotes. */
export function tableName(dialect: Dialect, name: string): string {
  return [...name.matchAll(/"((?:[^"]|"")+)"|`([^`]+)`|[^.]+/g)]
    .map(
      ([bare, quoted, ticked]) =>
        quoted?.replaceAll('""', '"') ?? ticked ?? bare,
    )
    .map(dialect.identifier)
    .join('.');
}
