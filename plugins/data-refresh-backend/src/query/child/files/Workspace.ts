import type { DuckDBConnection, JS } from '@duckdb/node-api';
import type { Readings } from '../../sources/files/readings';

/** What the readers of each format work with: the run's DuckDB and its readings. */
export class Workspace {
  /** What this run's files have shown. */
  readonly proved: Readings = {};
  private tables = 0;

  constructor(
    private readonly duckdb: DuckDBConnection,
    /** What earlier runs proved. */
    readonly kept: Readings,
  ) {}

  async rows<TRow extends JS[]>(sql: string): Promise<TRow[]> {
    return (await this.duckdb.runAndReadAll(sql)).getRowsJS() as TRow[];
  }

  /** Keeps a query's rows in a table that dashboards cannot query. */
  async keep(select: string): Promise<string> {
    const table = `"files.${this.tables++}"`;
    await this.duckdb.run(`CREATE TABLE ${table} AS ${select}`);
    return table;
  }

  /** Adds rows to a table from `keep`. */
  async append(table: string, rows: Iterable<string[]>): Promise<void> {
    const appender = await this.duckdb.createAppender(table.slice(1, -1));
    for (const row of rows) {
      for (const cell of row) {
        if (cell === '') {
          appender.appendNull();
        } else {
          appender.appendVarchar(cell);
        }
      }
      appender.endRow();
    }
    appender.closeSync();
  }
}
