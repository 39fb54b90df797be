import type { FailureClass } from 'backstage-plugin-data-refresh-common';

/**
 * The failure classes that reading a source can end in.
 *
 * @public
 */
export type SourceFailureClass = Extract<
  FailureClass,
  | 'connection_auth'
  | 'connection_unreachable'
  | 'connection_timeout'
  | 'ssl_failed'
  | 'schema_drift'
  | 'query_error'
  | 'guard_refused'
  | 'too_large'
>;

/**
 * A failure that a source type understands; any other error counts as a bug.
 *
 * The message is shown, with secrets removed, to those who may read the data.
 * Of a connection, sign-in or TLS failure only the code is kept.
 *
 * @public
 */
export class SourceError extends Error {
  readonly name = 'SourceError';
  readonly failureClass: SourceFailureClass;
  /** Such as `ECONNREFUSED` or `28P01`. */
  readonly code?: string;

  constructor(
    failureClass: SourceFailureClass,
    message: string,
    options?: { code?: string },
  ) {
    super(message);
    this.failureClass = failureClass;
    this.code = options?.code;
  }
}
