import type { LoggerService } from '@backstage/backend-plugin-api';
import type { ErrorRequestHandler, Response } from 'express';
import { noStatusPageOf, RELOAD_SECONDS } from '../readers/statusPage';

/** Lifts Backstage's ban on frames, which is safe for a page with no sign-in, script or button. */
export function sendStatusPage(response: Response, page: string): void {
  response.removeHeader('X-Frame-Options');
  response
    .set({
      'Content-Security-Policy':
        "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'",
      'Cross-Origin-Resource-Policy': 'cross-origin',
      'Cache-Control': 'no-store',
      'X-Robots-Tag': 'noindex',
      Refresh: `${RELOAD_SECONDS}`,
    })
    .type('html')
    .send(page);
}

const REFUSALS: Partial<Record<string, [status: number, reason: string]>> = {
  AuthenticationError: [
    401,
    'This link is wrong or has been revoked. Ask the team that owns the numbers for a new one.',
  ],
  NotFoundError: [
    404,
    'These numbers are not being watched at present, so it is not known whether they are up to date.',
  ],
};

/** A failure is a page too, so that it shows in the frame and goes on reloading. */
export function explainToReaders(logger: LoggerService): ErrorRequestHandler {
  return (error, _request, response, _next) => {
    const [status, reason] = REFUSALS[error.name] ?? [
      500,
      'The status cannot be read at present. This page tries again each minute.',
    ];
    if (status === 500) {
      logger.error('Could not show a status page', error);
    }
    sendStatusPage(response.status(status), noStatusPageOf(reason));
  };
}
