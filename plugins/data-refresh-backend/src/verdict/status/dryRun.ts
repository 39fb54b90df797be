import type { Context } from '../../platform/Context';
import { inTransaction } from '../../platform/database/transaction';
import { advance } from './advance';
import type { LockedStatuses } from './reconcile';
import type { Status } from './Status';

/** The status that `reconcile` would store after `change`, which must only read. It locks and stores nothing. */
export function dryRun<C extends Context>(
  context: C,
  before: Status,
  change: (locked: LockedStatuses<C>) => Promise<unknown>,
): Promise<Status> {
  return inTransaction(context.db, async tx => {
    const now = context.clock();
    let status = before;
    await change({
      context,
      tx,
      now,
      get: () => status,
      isNew: () => false,
      record(_, event) {
        status = advance(status, event, now);
      },
    });
    return status;
  });
}
