import { createHash } from 'node:crypto';

/** Tells whether something that is stored as JSON has changed. */
export function hashOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('base64url');
}
