import {
  SourceError,
  type SourceFailureClass,
} from 'backstage-plugin-data-refresh-node/driver';
import { DatabaseError } from 'pg';

// By SQLSTATE and message; the first match wins.
const SERVER_CLASSES: [RegExp, SourceFailureClass][] = [
  [/^(42P01|42703|3F000)/, 'schema_drift'],
  // Someone cancelled the statement on the server.
  [/^57014 .*user request/, 'query_error'],
  [/^(57014|55P03|25P03|25P04)/, 'connection_timeout'],
  // PgBouncer gives all of its own errors one code.
  [/^08P01 (SSL|TLS) .*required/, 'ssl_failed'],
  [
    /^08P01 .*(authentication failed|no such (user|database)|login rejected)/i,
    'connection_auth',
  ],
  [/^08P01 (query|(idle )?transaction)[ _]timeout/, 'connection_timeout'],
  [/^(08|57P|53300)/, 'connection_unreachable'],
];

const TLS = /SSL|TLS|CERT|UNABLE_TO_(VERIFY|GET_ISSUER)/i;
const NO_PASSWORD = /SASL|password/i;
const TIMED_OUT = /ETIMEDOUT|timeout expired/;

type Phase = 'connecting' | 'reading';

/** Classifies a server or connection error from `pg`. */
export function explainPostgresError(
  error: unknown,
  phase: Phase,
): SourceError {
  if (error instanceof SourceError) {
    return error;
  }
  const { message, code } = error as NodeJS.ErrnoException;
  if (!(error instanceof DatabaseError)) {
    return new SourceError(connectionClass(code ?? message, phase), message, {
      code,
    });
  }

  const known = SERVER_CLASSES.find(([pattern]) =>
    pattern.test(`${code} ${message}`),
  );
  const otherwise = phase === 'connecting' ? 'connection_auth' : 'query_error';
  return new SourceError(
    known?.[1] ?? otherwise,
    [message, error.detail, error.hint].filter(Boolean).join('\n'),
    { code },
  );
}

function connectionClass(cause: string, phase: Phase): SourceFailureClass {
  if (TLS.test(cause) || cause === 'EPROTO') {
    return 'ssl_failed';
  }
  if (NO_PASSWORD.test(cause)) {
    return 'connection_auth';
  }
  return phase === 'connecting' && TIMED_OUT.test(cause)
    ? 'connection_timeout'
    : 'connection_unreachable';
}
