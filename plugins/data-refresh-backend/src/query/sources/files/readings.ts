// A column's reading says how its dates or numbers are written. The backend
// keeps the readings, and exchanges them with the child through the job's folder.

import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hashOf } from '../../../platform/hashOf';
import type { Table } from './filesSettings';
import type { StagedTable } from './StagedTable';

/** The order of a date, or the decimal separator. */
export type Reading = 'day-first' | 'month-first' | '.' | ',';

/** By `readingKey`. Null where a column no longer needs one. */
export type Readings = Partial<Record<string, Reading | null>>;

/** What earlier runs proved, or what this job did. */
type Kind = 'kept' | 'proved';

/** What one file proved says nothing of a file elsewhere. The path may hold a token. */
export function tableId({ path, sheet }: Table): string {
  return hashOf([path, sheet]);
}

export function readingKey({ id }: StagedTable, column: string): string {
  return hashOf([id, column.toLowerCase()]);
}

export function saveReadings(
  directory: string,
  kind: Kind,
  readings: Readings,
): Promise<void> {
  const path = join(directory, `readings-${kind}.json`);
  return writeFile(path, JSON.stringify(readings));
}

/** A job that was killed leaves no readings, or half a file. */
export function loadReadings(directory: string, kind: Kind): Promise<Readings> {
  return readFile(join(directory, `readings-${kind}.json`), 'utf8')
    .then(JSON.parse)
    .catch(() => ({}));
}
