import { isError, ResponseError } from '@backstage/errors';

/** An error in the portal's own words, where it has any. */
export function explain(error: unknown): string {
  if (!(error instanceof ResponseError)) {
    return isError(error) ? error.message : String(error);
  }
  const { message } = error.cause;
  return error.statusCode === 403
    ? `${message} Check the token's accessRestrictions.`
    : message;
}
