import type { Dialect, NamePart } from 'backstage-plugin-data-refresh-node';
import { metadataRequest } from 'backstage-plugin-data-refresh-node/driver';
import { foldName, quoteName, quoteText } from './quoting';

const QUOTED = /^"([^"]|"")+"$/;

const TYPE_NAMES = {
  text: 'varchar',
  float: 'double',
  double: 'double',
  date: 'date',
  time: 'time',
  timestamp: 'timestamp_ntz',
  timestamptz: 'timestamp_ltz',
  timetz: 'varchar',
  interval: 'varchar',
  uuid: 'varchar',
};

function cast(sql: string, type: keyof typeof TYPE_NAMES): string {
  return `cast(${sql} as ${TYPE_NAMES[type]})`;
}

function storedNames(parts: NamePart[]): string[] {
  return parts.map(({ name, quoted }) => (quoted ? name : foldName(name)));
}

export const dialect: Dialect = {
  identifier: name => (QUOTED.test(name) ? name : quoteName(foldName(name))),
  alias: quoteName,
  table: parts => storedNames(parts).map(quoteName).join('.'),
  string: quoteText,
  literal: (type, text) => cast(quoteText(text), type),
  instant: utc => `cast(${quoteText(`${utc}+00:00`)} as timestamp_tz)`,
  // A TIMESTAMP_TZ would give the date at its own offset.
  cast: (sql, type) =>
    cast(type === 'date' ? cast(sql, 'timestamptz') : sql, type),
  addSeconds: (sql, seconds) => `dateadd(second, ${seconds}, ${sql})`,
  // DATEDIFF counts the boundaries that are crossed, and not whole units.
  secondsBetween: (from, to) =>
    `trunc(datediff(microsecond, ${from}, ${to}) / 1000000)`,
  truncate(sql, unit, { type }) {
    const local = type === 'timestamptz' ? cast(sql, type) : sql;
    return `date_trunc('${unit}', ${cast(local, 'timestamp')})`;
  },
  tableMetadata: parts => metadataRequest(storedNames(parts)),
};
