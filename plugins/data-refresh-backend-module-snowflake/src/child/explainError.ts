import {
  connectionFailure,
  SourceError,
  type SourceFailureClass,
} from 'backstage-plugin-data-refresh-node/driver';

interface ClientError extends Error {
  code?: string | number;
  response?: { status?: number };
}

const SERVER_CLASSES: [SourceFailureClass, RegExp][] = [
  // No such column, object or schema.
  ['schema_drift', /^(000904|002003|002043)$/],
  ['connection_timeout', /^000630$/],
  // Sign-ins, tokens and sessions.
  ['connection_auth', /^39\d{4}$/],
];

function classOf(
  { name, code, response }: ClientError,
  phase: 'connecting' | 'reading',
): SourceFailureClass {
  if (name === 'OperationFailedError') {
    const known = SERVER_CLASSES.find(([, codes]) => codes.test(String(code)));
    return known?.[0] ?? 'query_error';
  }
  const { status = 0 } = response ?? {};
  const isOutage =
    name === 'NetworkError' || status >= 500 || [408, 429].includes(status);
  return !isOutage && (phase === 'connecting' || status === 401)
    ? 'connection_auth'
    : 'connection_unreachable';
}

/** Classifies an error of Snowflake's, of its client's or of the OAuth provider's. */
export function explainError(
  error: unknown,
  phase: 'connecting' | 'reading',
): SourceError {
  const given = error as ClientError;
  const status = given.response?.status;
  return (
    connectionFailure(given) ??
    new SourceError(classOf(given, phase), given.message, {
      code: status ? `HTTP_${status}` : given.code?.toString(),
    })
  );
}
