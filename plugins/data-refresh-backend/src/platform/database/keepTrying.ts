import { setTimeout as sleep } from 'node:timers/promises';
import { assertError } from '@backstage/errors';
import type { Context } from '../Context';
import { SECOND } from '../time';

const TRIES = 30;

/**
 * Tries a write once a second, for long enough to outlast a restart of the
 * database, or until `signal` aborts. Logs the last failure, and never rejects.
 */
export async function keepTrying(
  { logger }: Context,
  description: string,
  signal: AbortSignal,
  write: () => Promise<void>,
): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return await write();
    } catch (error) {
      assertError(error);
      if (tries === TRIES || signal.aborted) {
        return logger.error(`Could not ${description}`, error);
      }
      await sleep(SECOND);
    }
  }
}
