import type { Knex } from 'knex';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import { MINUTE } from '../../platform/time';
import type { Waiting } from './waiting';

/** `none` also stands for a source that has never been probed. */
export type Answer = 'none' | 'refused' | 'answered';

/** The last probe of each source, which all replicas and gateways share. */
const probesTable = new Table('source_probes', {
  source: column.text,
  answer: column.oneOf<Answer>(),
  probedAt: column.number,
  /** No other probe starts before then. */
  nextAt: column.number,
});

export type Probe = RecordOf<typeof probesTable>;

/** How long a probe keeps others away, in case its process dies. */
const CLAIM = MINUTE / 2;

export async function getProbe(db: Knex, source: string): Promise<Probe> {
  const [stored] = await probesTable.find(db, { source });
  return stored ?? probesTable.create({ source, answer: 'none' });
}

/** Whether the next probe may start. A wait that is longer than any can be was stored by a clock that was ahead. */
export function isTimeFor({ nextAt }: Probe, now: number): boolean {
  return nextAt <= now || nextAt > now + 2 * MINUTE;
}

/** Resolves to whether this process, of all that have read `last`, makes the next probe. */
export async function claimProbe(
  db: Knex,
  last: Probe,
  now: number,
): Promise<boolean> {
  await probesTable
    .where(db)
    .insert(probesTable.toRow(last))
    .onConflict()
    .ignore();
  return (await probesTable.update(db, last, { nextAt: now + CLAIM })) > 0;
}

export function saveProbe(db: Knex, probe: Probe): Promise<void> {
  return probesTable.upsert(db, [probe], 'source');
}

/**
 * Whether a probe could tell something new. A refused sign-in is not repeated,
 * since that could lock the account, unless it `mayBeMended`.
 */
export function isWorthProbing(
  waiting: Pick<Waiting, 'failedAt' | 'refused'>[],
  { answer, probedAt }: Pick<Probe, 'answer' | 'probedAt'>,
  mayBeMended: boolean,
): boolean {
  return waiting.some(({ failedAt, refused }) => {
    const isNew = failedAt > probedAt;
    return mayBeMended
      ? isNew || answer !== 'answered'
      : !refused && (isNew || answer === 'none');
  });
}
