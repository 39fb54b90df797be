import type {
  Limit,
  RowsResult,
  RowValue,
} from 'backstage-plugin-data-refresh-node/driver';
import type { RowStatement } from 'snowflake-sdk';
import { explainError } from './explainError';
import { readColumn } from './readColumn';

const BATCH_ROWS = 1000;

type RawRow = (string | null)[];

/**
 * The rows as Snowflake sent them. The client's own conversion rounds nested
 * numbers and times, and has no switch. So this replaces a private method of
 * each column, which is why package.json names one version of the client.
 */
function rawRows(statement: RowStatement): AsyncIterator<RawRow> {
  statement.getColumns()!.forEach((column, index) =>
    Object.assign(column, {
      _getRowValue: (row: { values: RawRow }) => row.values[index],
    }),
  );
  return statement.streamRows()[Symbol.asyncIterator]();
}

/** The result of a finished statement. Its chunks are downloaded as they are needed. */
export function streamResult(
  statement: RowStatement,
  limit: Limit,
): RowsResult {
  const columns = statement
    .getColumns()!
    .map(column => ({ name: column.getName(), ...readColumn(column) }));
  const convert = (raw: string | null, index: number): RowValue =>
    raw === null ? null : (columns[index].read?.(raw) ?? raw);

  async function take(rows: AsyncIterator<RawRow>): Promise<RawRow[]> {
    const batch: RawRow[] = [];
    try {
      while (batch.length < BATCH_ROWS) {
        const { done, value } = await rows.next();
        if (done) {
          break;
        }
        batch.push(value);
      }
      return batch;
    } catch (error) {
      throw explainError(error, 'reading');
    }
  }

  async function* batches(): RowsResult['batches'] {
    const rows = rawRows(statement);
    let batch: RawRow[];
    do {
      batch = await limit(take(rows));
      yield batch.map(row => row.map(convert));
    } while (batch.length === BATCH_ROWS);
  }

  return {
    type: 'rows',
    columns: columns.map(({ name, type }) => ({ name, type })),
    batches: batches(),
    rowCount: () => statement.getNumRows(),
  };
}
