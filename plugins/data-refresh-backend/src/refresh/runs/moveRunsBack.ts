import type { Knex } from 'knex';
import { CLOCK_TOLERANCE } from '../../verdict/status/futureTimes';
import { LEASE_DURATION } from './leases';
import { runsTable } from './RunRecord';

/** Corrects a dashboard's runs after the clock was `lead` ahead. */
export async function moveRunsBack(
  db: Knex,
  dashboardId: number,
  now: number,
  lead: number,
): Promise<void> {
  const filter = { dashboardId };
  // A slot that ran early must run again when it really comes.
  await runsTable
    .where(db, filter)
    .where('slot_at', '>', now)
    .update({ slot_at: null });
  await runsTable.moveBack(
    db,
    filter,
    ['queuedAt', 'startedAt', 'finishedAt'],
    now,
    lead,
  );
  await runsTable.moveBack(
    db,
    { dashboardId, kind: 'queried' },
    ['leaseExpiresAt'],
    now + LEASE_DURATION + CLOCK_TOLERANCE,
    lead - LEASE_DURATION,
  );
}
