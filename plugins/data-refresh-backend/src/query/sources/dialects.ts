import type { SqlDialect } from 'backstage-plugin-data-refresh-node';

/** How the SQL of built-in checks differs between engines. */
export interface Dialect {
  identifier(name: string): string;
  string(text: string): string;
  textType: string;
}

const standard: Dialect = {
  identifier: name => `"${name.replaceAll('"', '""')}"`,
  string: text => `'${text.replaceAll("'", "''")}'`,
  textType: 'text',
};

export const DIALECTS: Record<SqlDialect, Dialect> = {
  postgres: standard,
  duckdb: standard,
  mysql: {
    identifier: name => `\`${name.replaceAll('`', '``')}\``,
    // Whether a backslash escapes depends on the server's sql_mode.
    string: text =>
      text.includes('\\')
        ? `_utf8mb4 x'${Buffer.from(text).toString('hex')}'`
        : standard.string(text),
    textType: 'char',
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
