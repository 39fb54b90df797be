import { randomUUID } from 'node:crypto';
import type { Knex } from 'knex';
import { keyBy } from 'lodash';
import type { Context } from '../../platform/Context';
import type { Row } from '../../platform/database/bulk';
import { isPostgres } from '../../platform/database/clauses';
import { column, Table } from '../../platform/database/Table';
import { inTransaction } from '../../platform/database/transaction';
import { SECOND } from '../../platform/time';
import type { Sources } from '../../query/sources/Source';
import type { SourceContext } from '../SourceContext';
import { findRuns } from './findRuns';
import type { RunnerIdentity } from './runners';
import {
  lockRuns,
  runsTable,
  type RunProgress,
  type RunRecord,
} from './RunRecord';

export const LEASE_DURATION = 30 * SECOND;

export interface Holding {
  run: RunRecord;
  progress: RunProgress & Pick<RunRecord, 'startedAt'>;
}

/**
 * Extends some leases and stores their runs' progress. Tells for each whether
 * its work is still wanted: not cancelled, and not given up as lost.
 */
export function renewLeases(
  { db, clock }: Context,
  holdings: Holding[],
): Promise<boolean[]> {
  return inTransaction(db, async tx => {
    const stored = keyBy(
      await lockRuns(
        tx,
        holdings.map(({ run }) => run.id),
      ),
      'id',
    );
    const isHeld = ({ run }: Holding): boolean =>
      stored[run.id]?.lease === run.lease;
    const leaseExpiresAt = clock() + LEASE_DURATION;
    await runsTable.updateEach(
      tx,
      'id',
      holdings.filter(isHeld).map(({ run, progress }) => ({
        ...progress,
        id: run.id,
        leaseExpiresAt,
      })),
    );
    return holdings.map(
      each => isHeld(each) && !stored[each.run.id].cancelRequested,
    );
  });
}

// Word for word as the queue's index has it. Asked by `status`, the planner may
// take that column's index instead, and sort the whole queue for each claim.
const QUEUED =
  "started_at is null and finished_at is null and kind = 'queried'";

/** How many more runs each source that has a `maxParallel` can take. */
export async function roomInSources(
  db: Knex,
  sources: Sources,
): Promise<Map<string, number>> {
  const room = new Map<string, number>();
  for (const { name, maxParallel } of sources.values()) {
    if (maxParallel !== undefined) {
      room.set(name, maxParallel);
    }
  }
  if (room.size > 0) {
    const filter = {
      status: 'running',
      kind: 'queried',
      source: [...room.keys()],
    } as const;
    const running = await findRuns(db, filter, 'source');
    running.forEach(({ source }) => room.set(source, room.get(source)! - 1));
  }
  return room;
}

const locksTable = new Table('source_locks', { source: column.text });

/** Makes replicas take turns at counting and claiming for limited sources. */
async function lockSources(
  tx: Knex.Transaction,
  sources: Sources,
): Promise<void> {
  const limited = [...sources.values()]
    .filter(source => source.maxParallel !== undefined)
    .map(source => source.name)
    .sort();
  await locksTable.upsert(
    tx,
    limited.map(source => ({ source })),
    'source',
  );
}

async function pickRuns(
  tx: Knex.Transaction,
  queue: () => Knex.QueryBuilder,
  room: Map<string, number>,
  limit: number,
): Promise<number[]> {
  const picked: number[] = [];
  // A source that fills up is left out of the next look, so it blocks no other.
  for (let lookAgain = true; lookAgain;) {
    const full = [...room].filter(([, left]) => left <= 0);
    const query = queue()
      .whereNotIn('id', picked)
      .whereNotIn(
        'source',
        full.map(([source]) => source),
      )
      .orderBy(['priority', 'id'])
      .limit(limit - picked.length);
    const candidates = await runsTable.read(
      isPostgres(tx) ? query.forUpdate().skipLocked() : query,
      'id',
      'source',
    );

    lookAgain = false;
    for (const { id, source } of candidates) {
      const left = room.get(source) ?? Infinity;
      if (left > 0) {
        picked.push(id);
        room.set(source, left - 1);
      } else {
        lookAgain = true;
      }
    }
  }
  return picked;
}

/** Takes up to `limit` queued runs for a runner, each under a lease, and `only` some of them if given. */
export async function claimRuns(
  { db, clock, sources, changes }: SourceContext,
  { name: runner, gateway }: RunnerIdentity,
  limit: number,
  only?: { sources: string[]; queuedBy: number },
): Promise<RunRecord[]> {
  const named = (local: boolean): string[] =>
    [...sources.values()]
      .filter(source => source.local === local)
      .map(source => source.name);
  // A replica also takes the runs of a source that is no longer configured, to fail them.
  const queueIn = (from: Knex): Knex.QueryBuilder => {
    const queue = runsTable.where(from).whereRaw(QUEUED);
    if (only) {
      return queue
        .whereIn('source', only.sources)
        .where('queued_at', '<=', only.queuedBy);
    }
    return gateway
      ? queue.whereIn('source', named(true))
      : queue.whereNotIn('source', named(false));
  };
  if (!(await queueIn(db).first('id'))) {
    return [];
  }
  return inTransaction(db, async tx => {
    await lockSources(tx, sources);
    const ids = await pickRuns(
      tx,
      () => queueIn(tx),
      await roomInSources(tx, sources),
      limit,
    );
    const now = clock();
    const rows: Row[] = await runsTable
      .where(tx, { id: ids })
      .update(
        runsTable.toRow({
          status: 'running',
          runner,
          startedAt: now,
          lease: randomUUID(),
          leaseExpiresAt: now + LEASE_DURATION,
        }),
      )
      .returning('*');
    if (rows.length > 0) {
      changes.emitOnCommit(tx, 'changed');
    }
    return rows.map(runsTable.fromRow);
  });
}
