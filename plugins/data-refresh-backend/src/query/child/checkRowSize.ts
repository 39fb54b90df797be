import { SourceError } from 'backstage-plugin-data-refresh-node/driver';

const MAX_ROW_MB = 16;

/** A larger row could be stored, but no export would fit in memory. */
export function checkRowSize(bytes: number): void {
  if (bytes > MAX_ROW_MB * 1024 ** 2) {
    throw new SourceError('too_large', `A row is over ${MAX_ROW_MB}MB`);
  }
}
