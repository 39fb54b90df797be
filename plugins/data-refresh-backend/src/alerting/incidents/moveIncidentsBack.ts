import type { Knex } from 'knex';
import { moveDeliveriesBack } from '../outbox/moveDeliveriesBack';
import { eventsTable } from './events';
import { incidentsTable, reviewsTable, threadsTable } from './records';

/** Corrects incidents and their messages after the clock was `lead` ahead. */
export async function moveIncidentsBack(
  db: Knex,
  now: number,
  lead: number,
): Promise<void> {
  await incidentsTable.moveBack(
    db,
    {},
    [
      'openedAt',
      'since',
      'closedAt',
      'healthySince',
      'acknowledgedAt',
      'firstAcknowledgedAt',
      'waitingSince',
      'escalatedAt',
      'remindAt',
      'downstreamAt',
    ],
    now,
    lead,
  );
  await threadsTable.moveBack(
    db,
    {},
    ['openedAt', 'joinableUntil', 'toldAt', 'closedAt'],
    now,
    lead,
  );
  await eventsTable.moveBack(db, {}, ['at'], now, lead);
  await reviewsTable.moveBack(db, {}, ['quietSince'], now, lead);
  await moveDeliveriesBack(db, now, lead);
}
