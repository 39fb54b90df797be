import type {
  AlertMessage,
  DeliveryError,
} from 'backstage-plugin-data-refresh-node';
import type { Knex } from 'knex';
import type { Row } from '../../platform/database/bulk';
import { inTransaction } from '../../platform/database/transaction';
import { MINUTE, SECOND } from '../../platform/time';
import type { AlertContext } from '../AlertContext';
import { unlessAborted } from '../channels/errors';
import { AWAITING_CATALOG, nextAttempt } from './backoff';
import { deliveriesTable, type DeliveryRecord } from './deliveries';

const ATTEMPT_TIMEOUT = 15 * SECOND;
/** If its replica dies meanwhile, a message is sent again after this, under the same id. */
const CLAIMED_FOR = MINUTE;

// By name, as a module may bring its own copy of the class.
function isDeliveryError(error: unknown): error is DeliveryError {
  return (error as Error | undefined)?.name === 'DeliveryError';
}

/** Delivers the outbox: in order within a thread, and each channel at its own pace. */
export class OutboxSender {
  private readonly lanes = new Map<string, Promise<void>>();
  private readonly stopping = new AbortController();

  constructor(
    private readonly context: AlertContext,
    /** Hears of each attempt that is stored, in that transaction. */
    private readonly onAttempt: (
      tx: Knex.Transaction,
      delivery: DeliveryRecord,
      now: number,
    ) => Promise<void>,
    /** Gives a message as it should be sent now, or undefined if it should not be. */
    private readonly write: (
      delivery: DeliveryRecord,
    ) => Promise<AlertMessage | undefined>,
  ) {}

  /** Starts on whatever is due, without waiting for any of it to be sent. */
  async wake(): Promise<void> {
    const { logger } = this.context;
    const due: string[] = await this.selectDue().distinct().pluck('lane');
    for (const lane of due.filter(each => !this.lanes.has(each))) {
      const drained = this.drain(lane)
        .catch(error =>
          logger.error(`Could not deliver alerts by ${lane}`, error),
        )
        .finally(() => this.lanes.delete(lane));
      this.lanes.set(lane, drained);
    }
  }

  async idle(): Promise<void> {
    await Promise.all(this.lanes.values());
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.idle();
  }

  private selectDue(): Knex.QueryBuilder {
    const { db, clock } = this.context;
    return deliveriesTable
      .where(db)
      .where('next_attempt_at', '<=', clock())
      .whereNotExists(
        db
          .from('deliveries as earlier')
          .whereRaw(
            'earlier.thread_id = deliveries.thread_id and earlier.id < deliveries.id',
          )
          .where('earlier.state', 'pending'),
      );
  }

  private async drain(lane: string): Promise<void> {
    const { db, clock } = this.context;
    while (!this.stopping.signal.aborted) {
      const next: Row | undefined = await this.selectDue()
        .where({ lane })
        .orderBy('id')
        .first('id', 'attempts', 'next_attempt_at');
      if (!next) {
        return;
      }
      // Only one replica's update finds the row as it was read.
      const [claimed]: Row[] = await deliveriesTable
        .where(db)
        .where(next)
        .update({
          attempts: Number(next.attempts) + 1,
          next_attempt_at: clock() + CLAIMED_FOR,
        })
        .returning('*');
      if (claimed) {
        const delivery = deliveriesTable.fromRow(claimed);
        await this.store(delivery, await this.attempt(delivery));
      }
    }
  }

  private async attempt(
    delivery: DeliveryRecord,
  ): Promise<Partial<DeliveryRecord>> {
    const { db, clock, channels, logger } = this.context;
    const { threadId, route, lane, type } = delivery;
    if (
      (type === 'recovery' || type === 'closed') &&
      !(await deliveriesTable
        .where(db, { threadId, state: 'delivered' })
        .first('id'))
    ) {
      return { state: 'skipped', nextAttemptAt: null };
    }

    try {
      const timeout = AbortSignal.timeout(ATTEMPT_TIMEOUT);
      const signal = AbortSignal.any([timeout, this.stopping.signal]);
      const message = await unlessAborted(signal, () => this.write(delivery));
      if (!message) {
        return { state: 'skipped', nextAttemptAt: null };
      }
      await channels.send(route, message, signal);
      return {
        type: message.type,
        message,
        state: 'delivered',
        deliveredAt: clock(),
        nextAttemptAt: null,
        error: null,
      };
    } catch (thrown) {
      // Any other error could quote a secret URL.
      const { message: error, options } = isDeliveryError(thrown)
        ? thrown
        : { message: 'The channel failed unexpectedly', options: {} };
      if (error === AWAITING_CATALOG) {
        logger.info(`A message to ${route} has to wait: ${error}`);
      } else {
        logger.warn(`A message to ${route} was not delivered: ${error}`);
      }
      const nextAttemptAt = nextAttempt(delivery, options, clock());
      if (options.retryAfterMs && nextAttemptAt) {
        // The peer asked that of the whole channel, and not of one message.
        await deliveriesTable
          .where(db, { lane })
          .where('next_attempt_at', '<', nextAttemptAt)
          .update({ next_attempt_at: nextAttemptAt });
      }
      return {
        state: nextAttemptAt ? 'pending' : 'failed',
        nextAttemptAt,
        error,
      };
    }
  }

  private async store(
    delivery: DeliveryRecord,
    changes: Partial<DeliveryRecord>,
  ): Promise<void> {
    await inTransaction(this.context.db, async tx => {
      await deliveriesTable.update(
        tx,
        { id: delivery.id, state: 'pending' },
        changes,
      );
      await this.onAttempt(
        tx,
        { ...delivery, ...changes },
        this.context.clock(),
      );
      this.context.changes.emitOnCommit(tx, 'changed');
    });
  }
}
