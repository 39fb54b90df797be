import { ResponseError } from '@backstage/errors';

/** The HTTP status of a refusal, if the backend answered at all. */
export function statusOf(error: unknown): number | undefined {
  return ResponseError.is(error) ? error.statusCode : undefined;
}

/** The backend's own sentence where there is one, not "Request failed with 409". */
export function messageOf(error: unknown): string {
  if (ResponseError.is(error)) {
    return error.cause.message;
  }
  return error instanceof Error ? error.message : String(error);
}
