import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import truncate from 'lodash/truncate';
import { stringify } from 'yaml';
import type { Table } from '../../sources/files/filesSettings';
import type { StagedTable, TableFile } from '../../sources/files/StagedTable';

/** The run's own copy of one of a table's files. */
export interface Copy extends TableFile {
  table: StagedTable;
}

/** Options that settle a problem, and the case in which they are right. */
export interface Fix {
  when: string;
  options: Partial<Table>;
}

export interface Problem {
  problem: string;
  fixes: Fix[];
}

/** Says what is wrong with a file, and gives each fix as YAML to paste. */
export function describeProblem(
  { name, table }: Copy,
  { problem, fixes }: Problem,
): string {
  if (fixes.length === 0) {
    return `${name}: ${problem}`;
  }
  const which = fixes.length > 1 ? 'one of these' : 'this';
  return [
    `${name}: ${problem}. Set ${which} on the table "${table.name}", beside its path:`,
    ...fixes.flatMap(({ when, options }) => [
      `# ${when}`,
      ...Object.entries(options).map(
        ([key, value]) => `${key}: ${inline(value)}`,
      ),
    ]),
  ].join('\n');
}

function inline(value: unknown): string {
  return stringify(value, {
    collectionStyle: 'flow',
    defaultStringType: 'QUOTE_SINGLE',
    defaultKeyType: 'PLAIN',
    lineWidth: 0,
  }).trim();
}

/** A file that cannot be read as it is. */
export function badFile(
  file: Copy,
  problem: string,
  fixes: Fix[] = [],
): SourceError {
  return new SourceError(
    'query_error',
    describeProblem(file, { problem, fixes }),
  );
}

/** Blames the file for a DuckDB error, unless the fault is this machine's. */
export function blameFile(file: Copy, error: Error): Error {
  if (/^(Out of Memory|IO|INTERRUPT) Error/.test(error.message)) {
    return error;
  }
  const [summary] = error.message.replace(/^[\w ]+ Error: /, '').split('\n');
  return badFile(file, summary.replaceAll(file.path, file.name));
}

/** A value from a file, as a message shows it. */
export function quoted(value: string): string {
  return JSON.stringify(truncate(value, { length: 60 }));
}

/** What people count to find a place in the table's files. */
export function lineWord({ format }: Pick<Table, 'format'>): string {
  return format === 'csv' || format === 'tsv' ? 'line' : 'row';
}
