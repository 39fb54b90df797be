import type { RowsResult } from './QueryDriver';

const REQUEST = /^show metadata of table (\[.*])$/s;

/**
 * What a source's catalog says of a table. Leave out what is not exact.
 *
 * @public
 */
export interface TableMetadata {
  rowCount?: string;
  /** In epoch milliseconds. */
  changedAt?: number;
}

/**
 * A dialect's `tableMetadata`, for a source where SQL about a table costs money
 * or is not exact. It is not SQL: the source's own driver answers it.
 *
 * @public
 */
export function metadataRequest(names: string[]): string {
  return `show metadata of table ${JSON.stringify(names)}`;
}

/**
 * The parts of the table's name, if the statement is a {@link
 * metadataRequest}.
 *
 * @public
 */
export function readMetadataRequest(sql: string): string[] | undefined {
  const [, names] = REQUEST.exec(sql) ?? [];
  return names ? (JSON.parse(names) as string[]) : undefined;
}

/**
 * The answer to a {@link metadataRequest}. A missing table has no metadata.
 *
 * @public
 */
export function metadataResult(table: TableMetadata | undefined): RowsResult {
  const { rowCount = null, changedAt } = table ?? {};
  const row = [rowCount, changedAt ? new Date(changedAt).toISOString() : null];
  const rows = table ? [row] : [];
  async function* batches(): RowsResult['batches'] {
    yield rows;
  }
  return {
    type: 'rows',
    columns: [
      { name: 'row_count', type: 'bigint' },
      { name: 'changed_at', type: 'timestamptz' },
    ],
    batches: batches(),
    rowCount: () => rows.length,
  };
}
