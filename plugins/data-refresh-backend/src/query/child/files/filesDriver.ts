import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { quotedIdentifier } from '@duckdb/node-api';
import {
  SourceError,
  type QueryDriver,
} from 'backstage-plugin-data-refresh-node/driver';
import { copyFiles } from './copyFiles';
import { readCsv } from './csv/readCsv';
import { readJson } from './json/readJson';
import { readParquet } from './readParquet';
import type { StagedTable } from '../../sources/files/StagedTable';
import { Workspace } from './Workspace';

const READERS = {
  csv: readCsv,
  tsv: readCsv,
  json: readJson,
  parquet: readParquet,
};

export const filesDriver: QueryDriver<StagedTable[]> = {
  async connect(tables, { duckdb, directory }) {
    const workspace = new Workspace(duckdb);

    async function loadTable(name: string): Promise<void> {
      const table = tables.find(
        candidate => candidate.name.toLowerCase() === name.toLowerCase(),
      );
      if (!table) {
        const known = tables.map(candidate => candidate.name).join(', ');
        throw new SourceError(
          'schema_drift',
          `The source has no table "${name}". Its tables are: ${known}`,
        );
      }
      const folder = await mkdtemp(join(directory, 'table-'));
      const files = await copyFiles(table, folder);
      const select = await READERS[table.format](workspace, files, table);
      await duckdb.run(`CREATE VIEW ${quotedIdentifier(name)} AS ${select}`);
    }

    return {
      query: async sql => ({ type: 'duckdb', sql, loadTable }),
      close: async () => {},
    };
  },
};
