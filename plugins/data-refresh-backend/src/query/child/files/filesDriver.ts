import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { quotedIdentifier } from '@duckdb/node-api';
import {
  SourceError,
  type QueryDriver,
} from 'backstage-plugin-data-refresh-node/driver';
import { loadReadings, saveReadings } from '../../sources/files/readings';
import type { StagedTable } from '../../sources/files/StagedTable';
import { copyFiles } from './copyFiles';
import { loadCsvFile } from './csv/loadCsvFile';
import { gridReader } from './grid/gridReader';
import { readJson } from './json/readJson';
import { readParquet } from './readParquet';
import { Workspace } from './Workspace';
import { loadSheet } from './xlsx/loadSheet';

/** Each resolves to a SELECT of the files' rows. */
const READERS = {
  csv: gridReader(loadCsvFile),
  tsv: gridReader(loadCsvFile),
  xlsx: gridReader(loadSheet),
  json: readJson,
  parquet: readParquet,
};

export const filesDriver: QueryDriver<StagedTable[]> = {
  async connect(tables, { duckdb, directory, signal }) {
    const kept = await loadReadings(directory, 'kept');
    const workspace = new Workspace(duckdb, kept);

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
      const files = await copyFiles(table, folder, signal);
      const select = await READERS[table.format](workspace, files);
      await duckdb.run(`CREATE VIEW ${quotedIdentifier(name)} AS ${select}`);
    }

    return {
      query: async sql => ({ type: 'duckdb', sql, loadTable }),
      close: () => saveReadings(directory, 'proved', workspace.proved),
    };
  },
};
