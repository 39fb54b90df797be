import {
  SourceError,
  type SourceFailureClass,
} from 'backstage-plugin-data-refresh-node/driver';
import { DatabaseError } from 'pg';

// By SQLSTATE prefix; the first match wins.
const SERVER_CLASSES: [RegExp, SourceFailureClass][] = [
  [/^(42P01|42703|3F000)/, 'schema_drift'],
  [/^(57014|55P03|25P03|25P04)/, 'connection_timeout'],
  [/^(080|57P|53300)/, 'connection_unreachable'],
];

const TLS = /SSL|TLS|CERT|UNABLE_TO_(VERIFY|GET_ISSUER)/i;
const NO_PASSWORD = /SASL|password/i;
const TIMED_OUT = /ETIMEDOUT|timeout expired/;

/** Classifies a server or connection error from `pg`. */
export function explainPostgresError(
  error: unknown,
  phase: 'connecting' | 'reading',
): SourceError {
  if (error instanceof SourceError) {
    return error;
  }
  const { message, code } = error as NodeJS.ErrnoException;
  if (!(error instanceof DatabaseError)) {
    return new SourceError(connectionClass(code ?? message), message, { code });
  }

  const known = SERVER_CLASSES.find(([pattern]) => pattern.test(code ?? ''));
  const otherwise = phase === 'connecting' ? 'connection_auth' : 'query_error';
  return new SourceError(
    known?.[1] ?? otherwise,
    [message, error.detail, error.hint].filter(Boolean).join('\n'),
    { code },
  );
}

function connectionClass(cause: string): SourceFailureClass {
  if (TLS.test(cause) || cause === 'EPROTO') {
    return 'ssl_failed';
  }
  if (NO_PASSWORD.test(cause)) {
    return 'connection_auth';
  }
  return TIMED_OUT.test(cause)
    ? 'connection_timeout'
    : 'connection_unreachable';
}
