import { randomUUID } from 'node:crypto';
import type { Context } from '../../platform/Context';
import { column, Table } from '../../platform/database/Table';
import { SECOND } from '../../platform/time';

const LEASE = 30 * SECOND;

const leasesTable = new Table('tool_leases', {
  source: column.text,
  holder: column.text,
  heldUntil: column.number,
  /** A replica that is waiting to be given the lease. */
  successor: column.text.orNull,
});

/**
 * The right to talk to one tool. One replica holds it at a time, so there is
 * one sign-in and one rate budget, and no token is stored.
 */
export class ToolLease {
  private readonly holder = randomUUID();

  constructor(
    private readonly context: Context,
    private readonly source: string,
    /** Called while the lease is not this replica's. */
    private readonly onLost: () => void,
  ) {}

  /** Takes or renews the lease. Resolves to undefined if another replica holds it. */
  async hold(): Promise<{ successor: string | null } | undefined> {
    const { db, clock } = this.context;
    const { source, holder } = this;
    const [found] = await leasesTable.find(db, { source });
    if (!found) {
      await leasesTable
        .where(db)
        .insert({ source, holder: '', held_until: 0 })
        .onConflict('source')
        .ignore();
      return this.hold();
    }
    const own = found.holder === holder;
    if (!own) {
      this.onLost();
    }
    if (found.heldUntil - clock() > (own ? LEASE / 2 : 0)) {
      return own ? found : undefined;
    }
    const claim = {
      holder,
      heldUntil: clock() + LEASE,
      successor: own ? found.successor : null,
    };
    return (await leasesTable.update(db, found, claim)) ? claim : undefined;
  }

  /** Holds the lease, or else asks its holder to pass it on. */
  async holdOrAsk(): Promise<boolean> {
    const { source, holder } = this;
    if (await this.hold()) {
      return true;
    }
    await leasesTable
      .where(this.context.db, { source })
      .whereNot({ holder })
      .update({ successor: holder });
    return false;
  }

  /** Gives the lease to a successor, or to whichever replica takes it first. */
  async release(successor?: string): Promise<void> {
    const { db, clock } = this.context;
    const { source, holder } = this;
    await leasesTable.update(
      db,
      { source, holder },
      {
        holder: successor ?? '',
        heldUntil: successor ? clock() + LEASE : 0,
        successor: null,
      },
    );
  }
}
