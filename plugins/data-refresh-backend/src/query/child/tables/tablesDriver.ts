import {
  quotedIdentifier,
  quotedString,
  type DuckDBConnection,
} from '@duckdb/node-api';
import {
  SourceError,
  type QueryDriver,
} from 'backstage-plugin-data-refresh-node/driver';
import { restoreTypes } from './restoreTypes';
import type { StagedFile } from '../../sources/tables/StagedFile';

async function selectFrom(
  duckdb: DuckDBConnection,
  { format, path, columns }: StagedFile,
): Promise<string> {
  const file = `${quotedString(path)}, hive_partitioning = false`;
  if (format === 'parquet') {
    return restoreTypes(duckdb, `read_parquet(${file})`, columns);
  }
  const types = columns.map(
    ({ name, type }) => `${quotedIdentifier(name)}: ${quotedString(type)}`,
  );
  return `FROM read_json(${file}, format = 'newline_delimited', columns = {${types.join()}})`;
}

/** Runs guarded queries over files whose columns are known. */
export const tablesDriver: QueryDriver<StagedFile[]> = {
  async connect(files, { duckdb }) {
    async function loadTable(name: string): Promise<void> {
      const file = files.find(f => f.name.toLowerCase() === name.toLowerCase());
      if (!file) {
        const known = files.map(each => each.name).join(', ');
        throw new SourceError(
          'schema_drift',
          `There is no table "${name}". The tables are: ${known}`,
        );
      }
      await duckdb.run(
        `CREATE VIEW ${quotedIdentifier(name)} AS ${await selectFrom(duckdb, file)}`,
      );
    }
    return {
      query: async sql => ({ type: 'duckdb', sql, loadTable }),
      close: async () => {},
    };
  },
};
