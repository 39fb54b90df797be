import type { Knex } from 'knex';
import { TROUBLE } from './verdict';

// The rules of `verdict.ts` as expressions over the `status` table, for
// counting, filtering and sorting. A property test holds the two together.

export function verdictSql(db: Knex, now: number): Knex.Raw {
  return db.raw(
    `(case
      when status.invalid then 'invalid'
      when status.failures > 0 then 'failing'
      when status.state <> 'active' then status.state
      when not status.scheduled then 'not_scheduled'
      when status.stale_at <= ? then 'stale'
      when status.last_success_at is null then 'awaiting_first_run'
      else 'up_to_date'
    end)`,
    [now],
  );
}

/** 0 for the most urgent trouble, and the highest number for none. */
export function urgencySql(db: Knex, now: number): Knex.Raw {
  const ranks = TROUBLE.map(
    (verdict, rank) => `when '${verdict}' then ${rank}`,
  );
  return db.raw(`(case ? ${ranks.join(' ')} else ${TROUBLE.length} end)`, [
    verdictSql(db, now),
  ]);
}

export function needsAttentionSql(db: Knex, now: number): Knex.Raw {
  return db.raw(`(status.state = 'active' and ? < ${TROUBLE.length})`, [
    urgencySql(db, now),
  ]);
}
