import type { Knex } from 'knex';
import { deliveriesTable } from './deliveries';

export function moveDeliveriesBack(
  db: Knex,
  now: number,
  lead: number,
): Promise<void> {
  return deliveriesTable.moveBack(
    db,
    {},
    ['createdAt', 'nextAttemptAt', 'deliveredAt'],
    now,
    lead,
  );
}
