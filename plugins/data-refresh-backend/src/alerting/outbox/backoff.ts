import type { DeliveryError } from 'backstage-plugin-data-refresh-node';
import { DAY, HOUR, MINUTE, SECOND } from '../../platform/time';
import type { DeliveryRecord } from './deliveries';

const FIRST_DELAY = 5 * SECOND;
const LONGEST_DELAY = 15 * MINUTE;
const LONGEST_RETRY_AFTER = 6 * HOUR;
const GIVE_UP_AFTER = DAY;

/** After this many failed attempts, an alert no longer counts as on its way. */
export const HOPEFUL_ATTEMPTS = 5;

/** The error of an attempt that was made before the catalog had read its users. */
export const AWAITING_CATALOG = 'The catalog has no users yet';
/** These take about an hour. */
const ATTEMPTS_AWAITING_CATALOG = 12;

/** Whether a message has arrived, or may well do so. */
export function isHopeful({
  state,
  attempts,
  error,
}: Pick<DeliveryRecord, 'state' | 'attempts' | 'error'>): boolean {
  const limit =
    error === AWAITING_CATALOG ? ATTEMPTS_AWAITING_CATALOG : HOPEFUL_ATTEMPTS;
  return state === 'delivered' || (state === 'pending' && attempts < limit);
}

/** When to try a message again, or null to give up on it. */
export function nextAttempt(
  { attempts, createdAt }: Pick<DeliveryRecord, 'attempts' | 'createdAt'>,
  { permanent, retryAfterMs = 0 }: DeliveryError['options'],
  now: number,
): number | null {
  // Age alone is not enough: the backend may have been down for most of it.
  if (
    permanent ||
    (now - createdAt >= GIVE_UP_AFTER && attempts >= 2 * HOPEFUL_ATTEMPTS)
  ) {
    return null;
  }
  const delay = Math.min(FIRST_DELAY * 2 ** (attempts - 1), LONGEST_DELAY);
  return (
    now +
    Math.max(delay, Math.min(Math.ceil(retryAfterMs), LONGEST_RETRY_AFTER))
  );
}
