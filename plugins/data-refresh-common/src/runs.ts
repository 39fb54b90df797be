import type { Run } from './api';

export function isInFlight({ status }: Run): boolean {
  return status === 'queued' || status === 'running';
}

/** A run in another tool that fell silent. Its `finishedAt` is only when it was given up. */
export function hasUnknownEnd({ kind, failure }: Run): boolean {
  return kind !== 'queried' && failure?.class === 'lost';
}
