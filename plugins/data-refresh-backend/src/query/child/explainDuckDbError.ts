import { quotedString } from '@duckdb/node-api';
import { SourceError } from 'backstage-plugin-data-refresh-node/driver';

// DuckDB's client gives an error's kind only as the start of its message.
const KIND = /^([A-Za-z ]+) Error: /;
const OUR_KINDS = ['IO', 'INTERNAL', 'FATAL', 'INTERRUPT'];
const SOMETHING_IS_GONE =
  /Referenced column .* not found|does not have a column named|Could not find key|Column .* (does not exist|not found)|Table with name .* does not exist/;

const DEFERRED = 'Unreadable column: ';

/** SQL that fails a query with this message, but only if the query needs its value. */
export function failWhenRead(message: string): string {
  return `error(${quotedString(DEFERRED + message)})`;
}

/** Classifies running out of room, which any statement of a job can do. */
export function explainDuckDbError(error: unknown): unknown {
  if (kindOf(error) !== 'Out of Memory') {
    return error;
  }
  return new SourceError(
    'too_large',
    (error as Error).message.includes('max_temp_directory_size')
      ? 'It needed more scratch disk than allowed, a limit that grows with dataRefresh.maxSnapshotSize'
      : 'It needed more memory than dataRefresh.memoryLimit allows',
  );
}

/** Classifies an error from running SQL that a dashboard's author wrote. */
export function explainQueryError(error: unknown): unknown {
  const kind = kindOf(error);
  if (!kind || kind === 'Out of Memory' || OUR_KINDS.includes(kind)) {
    return explainDuckDbError(error);
  }
  // The excerpt would show our wrapper rather than the author's SQL.
  const message = (error as Error).message.replace(/\s+LINE \d+: [^]*/, '');
  if (message.includes(DEFERRED)) {
    return new SourceError('query_error', message.split(DEFERRED)[1]);
  }
  if (kind === 'Permission') {
    return new SourceError('guard_refused', message);
  }
  return new SourceError(
    SOMETHING_IS_GONE.test(message) ? 'schema_drift' : 'query_error',
    message,
  );
}

/** The name of the missing table, if one caused the error. */
export function missingTable(error: unknown): string | undefined {
  return /^Catalog Error: Table with name (.+) does not exist!/.exec(
    (error as Error).message,
  )?.[1];
}

function kindOf(error: unknown): string | undefined {
  return error instanceof Error && error.name === 'Error'
    ? KIND.exec(error.message)?.[1]
    : undefined;
}
