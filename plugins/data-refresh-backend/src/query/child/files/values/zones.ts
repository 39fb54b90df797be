import { quotedString } from '@duckdb/node-api';
import type { Table } from '../../../sources/files/filesSettings';
import type { Fix } from '../problems';

/** The offsets that common abbreviations stand for. One with several is never guessed. */
const MEANINGS: Partial<Record<string, string[]>> = {
  Z: ['+00:00'],
  UTC: ['+00:00'],
  GMT: ['+00:00'],
  WET: ['+00:00'],
  WEST: ['+01:00'],
  CET: ['+01:00'],
  CEST: ['+02:00'],
  EET: ['+02:00'],
  EEST: ['+03:00'],
  JST: ['+09:00'],
  AEST: ['+10:00'],
  AEDT: ['+11:00'],
  EDT: ['-04:00'],
  EST: ['-05:00'],
  MDT: ['-06:00'],
  PDT: ['-07:00'],
  AST: ['-04:00', '+03:00'],
  BST: ['+01:00', '+06:00'],
  CDT: ['-05:00', '-04:00'],
  CST: ['-06:00', '+08:00', '-05:00'],
  IST: ['+05:30', '+01:00', '+02:00'],
  MST: ['-07:00', '+08:00'],
  PST: ['-08:00', '+08:00'],
};

type Options = Pick<Table, 'zoneAbbreviations'>;

function knownOffsets({ zoneAbbreviations }: Options): Record<string, string> {
  const certain = Object.entries(MEANINGS).flatMap(([name, offsets]) =>
    offsets?.length === 1 ? [[name, offsets[0]]] : [],
  );
  return { ...Object.fromEntries(certain), ...zoneAbbreviations };
}

/**
 * SQL that parses a time whose formats hold %Z. DuckDB would take BST for
 * Bangladesh, so it sees only offsets and full names such as Europe/London.
 */
export function parseZoned(
  text: string,
  formats: string[],
  options: Options,
): string {
  const offsets = Object.entries(knownOffsets(options));
  const names = offsets.map(([name]) => name).join('|');
  const word = `regexp_extract(${text}, '[^A-Za-z](${names})($| )', 1)`;
  const cases = offsets.map(
    ([name, offset]) =>
      `WHEN '${name}' THEN replace(${text}, '${name}', '${offset}')`,
  );
  const withOffset = `CASE ${word} ${cases.join(' ')} ELSE ${text} END`;
  const list = (code: string): string =>
    `[${formats.map(format => quotedString(format.replace('%Z', code))).join()}]`;
  return `coalesce(try_strptime(${withOffset}, ${list('%z')}),
    try_strptime(if(regexp_matches(${text}, '[a-z]/[A-Z]|(UTC|GMT)[+-]'), ${text}, NULL), ${list('%Z')}))`;
}

/** The abbreviation after a value's time, if its offset is not known. */
export function unknownZone(
  value: string,
  options: Options,
): string | undefined {
  const name = /:\d\d(?:\.\d+)? (?:[AP]M )?(?![AP]M)([A-Z]{2,5})(?:$| )/.exec(
    value,
  )?.[1];
  return name && !(name in knownOffsets(options)) ? name : undefined;
}

export function zoneFixes(name: string, options: Options): Fix[] {
  const offsets = MEANINGS[name];
  return (offsets ?? ['+00:00']).map(offset => ({
    when: offsets
      ? `If ${name} is UTC${offset}`
      : `With the offset of ${name} in place of ${offset}`,
    options: {
      zoneAbbreviations: { ...options.zoneAbbreviations, [name]: offset },
    },
  }));
}
