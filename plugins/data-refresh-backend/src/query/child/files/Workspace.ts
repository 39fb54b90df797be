import type { DuckDBConnection, JS } from '@duckdb/node-api';
import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import type { TableFile } from '../../sources/files/StagedTable';

/** The run's DuckDB, as the readers of each format use it. */
export class Workspace {
  private tables = 0;

  constructor(private readonly duckdb: DuckDBConnection) {}

  async rows<TRow extends JS[]>(sql: string): Promise<TRow[]> {
    return (await this.duckdb.runAndReadAll(sql)).getRowsJS() as TRow[];
  }

  /** Keeps a query's rows in a table that dashboards cannot query. */
  async keep(select: string): Promise<string> {
    const table = `"files.${this.tables++}"`;
    await this.duckdb.run(`CREATE TABLE ${table} AS ${select}`);
    return table;
  }
}

/** A file that cannot be read as it is. */
export function badFile(file: TableFile, problem: string): SourceError {
  return new SourceError('query_error', `${file.name}: ${problem}`);
}

/** Blames the file for a DuckDB error, unless the fault is this machine's. */
export function blameFile(file: TableFile, error: Error): Error {
  if (/^(Out of Memory|IO|INTERRUPT) Error/.test(error.message)) {
    return error;
  }
  const [summary] = error.message.replace(/^[\w ]+ Error: /, '').split('\n');
  return badFile(file, summary.replaceAll(file.path, file.name));
}
