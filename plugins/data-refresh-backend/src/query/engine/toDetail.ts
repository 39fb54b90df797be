import type { JobFailure } from './protocol';
import type { Scrubber } from './createScrubber';

const MAX_DETAIL_BYTES = 2048;

export const SCRATCH_IS_FULL =
  'It is the disk of the temporary files (backend.workingDirectory).';

/** What may be stored of a failure's message, which depends on its class. */
export function toDetail(
  failure: JobFailure,
  scrub: Scrubber,
): string | undefined {
  switch (failure.class) {
    case 'schema_drift':
    case 'query_error':
    case 'guard_refused':
    case 'too_large':
      // Cut last: half a secret would no longer be recognised.
      return cut(scrub(failure.message));
    case 'connection_auth':
    case 'connection_unreachable':
    case 'connection_timeout':
    case 'run_timeout':
    case 'ssl_failed':
      return failure.code && /^[A-Z0-9_]{1,64}$/.test(failure.code)
        ? scrub(failure.code)
        : undefined;
    // The message names paths on the server.
    case 'disk_full':
      return SCRATCH_IS_FULL;
    default:
      return undefined;
  }
}

function cut(text: string): string {
  // PostgreSQL cannot store a NUL.
  const storable = text.replaceAll('\0', '');
  const { read } = new TextEncoder().encodeInto(
    storable,
    new Uint8Array(MAX_DETAIL_BYTES),
  );
  return storable.slice(0, read);
}
