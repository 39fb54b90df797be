import { z } from 'zod';
import type { Check } from './Check';
import { flag, mapping, namedList, text } from './typed';

const MAX_TABLES = 50;

/** A table that monitors watch where it is. */
export interface WatchedTable {
  /** As `schema.table`. */
  name: string;
  /** By default the dashboard's own. */
  source?: string;
  /** With `false`, none of its rows is read. */
  scan?: boolean;
}

const name = text.regex(
  /^\P{Cc}{0,200}$/u,
  'Expected one line of up to 200 characters.',
);

export const tablesSchema: z.ZodType<WatchedTable[]> = namedList(
  'table',
  MAX_TABLES,
  z.union([
    name.transform((given): WatchedTable => ({ name: given })),
    mapping({ name, source: text.optional(), scan: flag.optional() }),
  ]),
);

/** The check that reads a table for its monitors, and is an error when it cannot. */
export function checkOfTable({
  name: table,
  source,
  scan = true,
}: WatchedTable): Check {
  return {
    name: `${table}: readable`,
    description: scan
      ? 'Measures the table in its source, for its monitors.'
      : "Reads the table's metadata for its monitors, and none of its rows.",
    severity: 'error',
    blocking: false,
    covers: [],
    table,
    source,
    rule: { kind: 'table', scan },
  };
}
