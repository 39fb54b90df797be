import type { Dialect, NamePart } from 'backstage-plugin-data-refresh-node';
import { metadataRequest } from 'backstage-plugin-data-refresh-node/driver';

const TYPE_NAMES = {
  text: 'string',
  float: 'float64',
  double: 'float64',
  date: 'date',
  timestamp: 'datetime',
};
const FUNCTIONS = { timestamp: 'datetime', timestamptz: 'timestamp' };

/** Text and names are escaped alike, and neither may hold a line break. */
function quote(mark: "'" | '`', text: string): string {
  const escaped = text
    .replaceAll('\\', '\\\\')
    .replaceAll(mark, `\\${mark}`)
    .replaceAll('\n', '\\n')
    .replaceAll('\r', '\\r');
  return mark + escaped + mark;
}

const identifier = (name: string): string => quote('`', name);
const string = (text: string): string => quote("'", text);

/** One pair of backticks may enclose a whole path. The project may have dots in it. */
function namesOf(parts: NamePart[]): string[] {
  const names = parts.flatMap(({ name }) => name.split('.'));
  const last = names.findIndex(name => name.includes(':'));
  return last > 0
    ? [names.slice(0, last + 1).join('.'), ...names.slice(last + 1)]
    : names;
}

export const dialect: Dialect = {
  identifier,
  alias: identifier,
  table: parts => namesOf(parts).map(identifier).join('.'),
  string,
  // Quoted text is read as the date or time beside it. A DATE would not compare with a TIMESTAMP.
  literal: (type, text) =>
    type === 'interval' ? `cast(${string(text)} as interval)` : string(text),
  instant: utc => `timestamp ${string(`${utc}+00`)}`,
  cast: (sql, type) => `cast(${sql} as ${TYPE_NAMES[type]})`,
  addSeconds: (sql, seconds, type) =>
    `${FUNCTIONS[type]}_add(${sql}, interval ${seconds} second)`,
  // In seconds, DATETIME_DIFF counts the boundaries that are crossed.
  secondsBetween: (from, to, type) =>
    `div(${FUNCTIONS[type]}_diff(${to}, ${from}, microsecond), 1000000)`,
  truncate: (sql, unit, { type, zone }) =>
    type === 'timestamptz'
      ? `datetime_trunc(datetime(${sql}, ${string(zone)}), ${unit})`
      : `datetime_trunc(cast(${sql} as datetime), ${unit})`,
  tableMetadata: parts => metadataRequest(namesOf(parts)),
};
