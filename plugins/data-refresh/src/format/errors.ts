import { NotFoundError, ResponseError } from '@backstage/errors';

/** The HTTP status of a refusal, if the backend answered at all. */
export function statusOf(error: unknown): number | undefined {
  if (error instanceof NotFoundError) {
    return 404;
  }
  return ResponseError.is(error) ? error.statusCode : undefined;
}

/** What to call a request that failed. A gateway's 502 or 504 says that the backend gave no answer. */
export function kindOfError(error: unknown): 'lost' | 'notFound' | 'failed' {
  const status = statusOf(error);
  if (status === undefined || status === 502 || status === 504) {
    return 'lost';
  }
  return status === 404 ? 'notFound' : 'failed';
}

/** The backend's own sentence where there is one, not "Request failed with 409". */
export function messageOf(error: unknown): string {
  if (ResponseError.is(error)) {
    return error.cause.message;
  }
  return error instanceof Error ? error.message : String(error);
}
