import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import { escapeId, type Connection, type RowDataPacket } from 'mysql2/promise';
import { findTables } from './findTables';

/**
 * A transaction's snapshot leaves out tables such as MyISAM's. This notes their
 * checksums, and resolves to a function that throws if one has since changed.
 */
export async function watchTables(
  connection: Connection,
  queries: string[],
): Promise<() => Promise<void>> {
  // One statement locks such tables, and so sees one state.
  const { tables } =
    queries.length > 1
      ? await findTables(connection, queries.join('\n'))
      : { tables: [] };
  const names = tables
    .filter(table => !table.isTransactional)
    .map(
      ({ schema, name }) => `${escapeId(schema, true)}.${escapeId(name, true)}`,
    );
  const checksums = async (): Promise<RowDataPacket[]> =>
    names.length > 0
      ? (
          await connection.query<RowDataPacket[]>(
            `CHECKSUM TABLE ${names.join()}`,
          )
        )[0]
      : [];

  const before = await checksums();
  return async () => {
    const changed = (await checksums()).find(
      ({ Checksum }, index) => Checksum !== before[index].Checksum,
    );
    if (changed) {
      throw new SourceError(
        'query_error',
        `Table ${changed.Table} changed while the run was reading, and its engine has no transactions to keep the datasets in step. Convert it to InnoDB, or refresh when nothing writes to it`,
      );
    }
  };
}
