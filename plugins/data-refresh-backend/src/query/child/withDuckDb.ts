import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import {
  DuckDBInstance,
  quotedString,
  type DuckDBConnection,
} from '@duckdb/node-api';
import type { Limits } from '../engine/protocol';

// Node.js and Parquet compression need the remaining memory.
const BUFFER_SHARE_OF_MEMORY = 0.3;
const MEMORY_PER_THREAD = 256 * 1024 ** 2;

interface DuckDbOptions {
  /** The only folder that DuckDB can reach. */
  directory: string;
  /** Files outside `directory` that DuckDB can reach. */
  files?: string[];
  timezone: string;
  limits: Limits;
  threads?: number;
  /** The share of the memory limit for DuckDB's buffers. */
  bufferShare?: number;
  signal: AbortSignal;
}

/** Lends a fresh DuckDB that is cut off from the machine and the network. */
export async function withDuckDb<T>(
  options: DuckDbOptions,
  use: (duckdb: DuckDBConnection) => Promise<T>,
): Promise<T> {
  const { directory, files = [], timezone, limits, signal } = options;
  const { bufferShare = BUFFER_SHARE_OF_MEMORY } = options;
  const instance = await DuckDBInstance.create(':memory:', {
    threads: String(options.threads ?? threadsFor(limits)),
    memory_limit: `${Math.floor(limits.memory * bufferShare)}B`,
    temp_directory: join(directory, 'spill'),
    max_temp_directory_size: `${limits.scratch}B`,
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
  });
  const duckdb = await instance.connect();
  const interrupt = (): void => duckdb.interrupt();
  signal.addEventListener('abort', interrupt);
  try {
    await duckdb.run(`
      SET TimeZone = ${quotedString(timezone)};
      SET Calendar = 'gregorian';
      SET enable_external_file_cache = false;
      SET allowed_directories = [${quotedString(directory)}];
      SET allowed_paths = [${files.map(quotedString).join()}];
      SET enable_external_access = false;
      SET lock_configuration = true;
    `);
    return await use(duckdb);
  } finally {
    signal.removeEventListener('abort', interrupt);
    duckdb.closeSync();
    instance.closeSync();
  }
}

function threadsFor({ memory }: Limits): number {
  const affordable = Math.floor(memory / MEMORY_PER_THREAD);
  return Math.max(1, Math.min(availableParallelism(), affordable));
}
