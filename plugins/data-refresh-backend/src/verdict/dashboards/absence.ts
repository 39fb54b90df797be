import { hasCome, MINUTE } from '../../platform/time';
import type { Status } from '../status/Status';

/** A fault of the catalog that is over within this is not worth a message. */
export const CATALOG_PATIENCE = 15 * MINUTE;

/** When a dashboard that is missing from the catalog counts as gone. */
export function goneAt({ removedAt }: Status): number | null {
  return removedAt === null ? null : removedAt + CATALOG_PATIENCE;
}

export function isGone(status: Status, now: number): boolean {
  return hasCome(goneAt(status), now);
}
