import {
  DuckDBInstance,
  quotedString,
  type DuckDBConnection,
} from '@duckdb/node-api';
import once from 'lodash/once';

/** Results up to this size need neither threads nor a disk to spill to. */
export const SMALL_BYTES = 1024 ** 2;

const connect = once(async () => {
  const instance = await DuckDBInstance.create(':memory:', {
    threads: '1',
    temp_directory: '',
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    enable_external_file_cache: 'false',
  });
  const duckdb = await instance.connect();
  await duckdb.run("SET Calendar = 'gregorian'");
  return { duckdb, timezone: '' };
});

/**
 * Lends the DuckDB that this child keeps between jobs, since starting one takes
 * longer than storing a small result. This DuckDB has no sandbox: run only
 * our own statements, and leave nothing behind.
 */
export async function withSharedDuckDb<T>(
  timezone: string,
  use: (duckdb: DuckDBConnection) => Promise<T>,
): Promise<T> {
  const shared = await connect();
  if (shared.timezone !== timezone) {
    await shared.duckdb.run(`SET TimeZone = ${quotedString(timezone)}`);
    shared.timezone = timezone;
  }
  return use(shared.duckdb);
}
