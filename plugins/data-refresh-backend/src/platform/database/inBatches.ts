import { setImmediate } from 'node:timers/promises';
import { assertError } from '@backstage/errors';
import type { Knex } from 'knex';
import { chunk } from 'lodash';
import type { Context } from '../Context';
import { requireWritable } from './space';
import { inTransaction } from './transaction';

/** Enough to share a round trip well, and few enough not to stall the portal's other requests. */
export const BATCH_SIZE = 250;

/**
 * Does `work` in one transaction a batch. A batch that fails is halved until
 * the item at fault stands alone and is left out, so it holds up no other. That
 * item gets a second try, since a deadlock or a dropped connection is not its fault.
 *
 * @returns The items that were done.
 */
export async function inBatches<T>(
  { db, logger }: Context,
  items: T[],
  describe: (item: T) => string,
  work: (tx: Knex.Transaction, batch: T[]) => Promise<void>,
): Promise<T[]> {
  const done: T[] = [];

  async function attempt(batch: T[], again = false): Promise<void> {
    try {
      await inTransaction(db, tx => work(tx, batch));
      done.push(...batch);
    } catch (error) {
      assertError(error);
      // If the database is down, full or read-only, no item is at fault and this throws.
      await requireWritable(db);
      if (again) {
        logger.error(`Could not ${describe(batch[0])}`, error);
        return;
      }
      for (const half of chunk(batch, Math.ceil(batch.length / 2))) {
        await attempt(half, batch.length === 1);
      }
    }
  }

  for (const batch of chunk(items, BATCH_SIZE)) {
    await attempt(batch);
    // SQLite is synchronous, so nothing else gets a turn unless given one.
    await setImmediate();
  }
  return done;
}
