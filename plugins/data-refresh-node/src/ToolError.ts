/**
 * - `unauthorized`: the sign-in was refused, or has expired.
 * - `rate_limited`: the tool asked to be left alone.
 * - `unreachable`: no connection, no answer in time, or a server error.
 * - `refused`: it will not do this for this target, or has no such target.
 * - `malformed`: its reply is not what it should be.
 *
 * @public
 */
export type ToolErrorKind =
  'unauthorized' | 'rate_limited' | 'unreachable' | 'refused' | 'malformed';

/**
 * Anyone who sees the dashboard sees its message, so that holds no host,
 * secret or reply text.
 *
 * @public
 */
export class ToolError extends Error {
  readonly name = 'ToolError';

  constructor(
    readonly kind: ToolErrorKind,
    message: string,
    readonly options: { retryAfterMs?: number } = {},
  ) {
    super(message);
  }
}

/**
 * For `catch`: gives the value in place of a refusal, and throws any other
 * error again.
 *
 * @public
 */
export function ifRefused<T>(value: T): (error: unknown) => T {
  return error => {
    if (error instanceof ToolError && error.kind === 'refused') {
      return value;
    }
    throw error;
  };
}
