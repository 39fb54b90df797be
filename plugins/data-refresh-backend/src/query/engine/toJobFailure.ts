import type { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import type { JobFailure } from './protocol';

// A message can quote a value of any size.
const MAX_LENGTH = 64_000;
// DuckDB gives no code, only the system's words.
const DISK_FULL = /ENOSPC|No space left on device/i;

// Compares names, since a module may bring its own copy of the class.
function isSourceError(error: unknown): error is SourceError {
  return (error as Error | undefined)?.name === 'SourceError';
}

/** An error that no source classified is an internal error, or a full disk. */
export function toJobFailure(error: unknown): JobFailure {
  if (isSourceError(error)) {
    const { failureClass, message, code } = error;
    return { class: failureClass, message: message.slice(0, MAX_LENGTH), code };
  }
  const message = (error as Error | undefined)?.stack ?? String(error);
  return {
    class: DISK_FULL.test(message) ? 'disk_full' : 'internal_error',
    message,
  };
}
