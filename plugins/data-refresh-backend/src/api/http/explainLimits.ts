import bytes from 'bytes';
import type { ErrorRequestHandler } from 'express';
import { TooManyReportsError } from '../../external/push/ReportQuota';

/** Tells a caller who is past a limit what it is, or when to come back. */
export const explainLimits: ErrorRequestHandler = (
  error,
  _request,
  response,
  next,
) => {
  if (error instanceof TooManyReportsError) {
    response.set('Retry-After', `${error.retryAfterSeconds}`);
  } else if (error.type === 'entity.too.large') {
    const limit = bytes(error.limit, { unitSeparator: ' ' });
    error.message = `The body may take ${limit}, once decompressed.`;
  }
  next(error);
};
