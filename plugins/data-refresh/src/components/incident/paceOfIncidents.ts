import type { Incident } from 'backstage-plugin-data-refresh-common';
import { SECOND } from '../../format/time';
import { AT_REST } from '../../live/pace';

const SENDING = 6 * SECOND;

/** Looks again soon while a message is about to be tried. */
export function paceOfIncidents(incidents: Incident[], now: number): number {
  const isSending = incidents
    .flatMap(({ deliveries }) => deliveries)
    .some(
      ({ state, nextAttemptAt, createdAt }) =>
        state === 'pending' &&
        Math.abs(Date.parse(nextAttemptAt ?? createdAt) - now) < AT_REST,
    );
  return isSending ? SENDING : AT_REST;
}
