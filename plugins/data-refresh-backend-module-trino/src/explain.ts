import {
  connectionFailure,
  SourceError,
  type SourceFailureClass,
} from 'backstage-plugin-data-refresh-node/driver';
import type { QueryError } from 'trino-client';

/** By `errorName`. */
const QUERY_CLASSES: [RegExp, SourceFailureClass][] = [
  [/^(CATALOG|SCHEMA|TABLE|COLUMN)_NOT_FOUND$|^VIEW_IS_STALE$/, 'schema_drift'],
  [/^EXCEEDED_TIME_LIMIT$/, 'connection_timeout'],
  [/^EXCEEDED_\w+_LIMIT$|_TOO_LARGE$/, 'too_large'],
  [
    /^(SERVER_(STARTING_UP|SHUTTING_DOWN)|NO_NODES_AVAILABLE|QUERY_QUEUE_FULL|REMOTE_HOST_GONE|PAGE_TRANSPORT_TIMEOUT|TOO_MANY_REQUESTS_FAILED|ABANDONED_QUERY)$/,
    'connection_unreachable',
  ],
];

export function explainQueryError(error: QueryError): SourceError {
  const code = error.errorName;
  const known = QUERY_CLASSES.find(([pattern]) => pattern.test(code));
  return new SourceError(known?.[1] ?? 'query_error', error.message ?? code, {
    code,
  });
}

/** `code` is that of Node's error, or `HTTP_` and a status. */
export function explainRequestError(code: string): SourceError {
  // A silent server counts as unreachable, and not as a run that took too long.
  const network =
    connectionFailure({ code })?.failureClass === 'ssl_failed'
      ? 'ssl_failed'
      : 'connection_unreachable';
  return new SourceError(
    /^HTTP_40[13]$/.test(code) ? 'connection_auth' : network,
    `A request to Trino failed with ${code}`,
    { code },
  );
}

/** The same failure where it happened to `select 1`, which only tests the sign-in. */
export function whileConnecting(error: unknown): unknown {
  if (!(error instanceof SourceError)) {
    return error;
  }
  const { failureClass, message, code } = error;
  if (code === 'ETIMEDOUT') {
    return new SourceError('connection_timeout', message, { code });
  }
  return failureClass === 'query_error'
    ? new SourceError('connection_auth', message, { code })
    : error;
}
