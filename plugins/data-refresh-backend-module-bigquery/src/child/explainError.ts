import {
  connectionFailure,
  SourceError,
  type SourceFailureClass,
} from 'backstage-plugin-data-refresh-node/driver';

/** An `ErrorProto` of the API, with the HTTP status if a request failed. */
export interface Failure {
  reason?: string;
  message?: string;
  status?: number;
}

const BY_REASON: Partial<Record<string, SourceFailureClass>> = {
  notFound: 'schema_drift',
  bytesBilledLimitExceeded: 'too_large',
  responseTooLarge: 'too_large',
  resourcesExceeded: 'too_large',
  timeout: 'connection_timeout',
  backendError: 'connection_unreachable',
  internalError: 'connection_unreachable',
  jobBackendError: 'connection_unreachable',
  jobInternalError: 'connection_unreachable',
  rateLimitExceeded: 'connection_unreachable',
  jobRateLimitExceeded: 'connection_unreachable',
};

// These share their reasons with syntax errors and with cancelled jobs.
const BY_MESSAGE: [SourceFailureClass, RegExp][] = [
  [
    'schema_drift',
    /^(Unrecognized name|Name \S+ not found inside|Field name \S+ does not exist)/,
  ],
  ['connection_timeout', /Job timed out/],
];

function classOf({
  reason,
  message = '',
  status = 0,
}: Failure): SourceFailureClass {
  const known =
    BY_REASON[reason ?? ''] ??
    BY_MESSAGE.find(([, pattern]) => pattern.test(message))?.[0];
  if (known) {
    return known;
  }
  if (status === 408 || status === 429 || status >= 500) {
    return 'connection_unreachable';
  }
  // Without a reason, it came from the token's issuer or from a proxy.
  return status === 401 || !reason ? 'connection_auth' : 'query_error';
}

export function explainFailure(failure: Failure): SourceError {
  const { reason, message = '', status } = failure;
  const advice =
    reason === 'bytesBilledLimitExceeded'
      ? " Nothing was billed. Read less, or raise the source's maximumBytesBilled."
      : '';
  return new SourceError(classOf(failure), message + advice, {
    code:
      reason?.replace(/[A-Z]/g, '_$&').toUpperCase() ??
      (status ? `HTTP_${status}` : undefined),
  });
}

interface ClientError extends Error {
  response?: {
    status?: number;
    statusCode?: number;
    body?: { error?: { errors?: Failure[] } };
  };
}

/** Classifies an error of Google's client. */
export function explainError(error: unknown): SourceError {
  const { message, response } = error as ClientError;
  return (
    connectionFailure(error) ??
    explainFailure({
      message,
      ...response?.body?.error?.errors?.[0],
      status: response?.status ?? response?.statusCode,
    })
  );
}
