import { randomUUID } from 'node:crypto';
import type { Knex } from 'knex';
import type { Context } from '../../platform/Context';
import { anyOf, isPostgres } from '../../platform/database/dialect';
import type { Row } from '../../platform/database/Table';
import type { Sources } from '../../query/sources/Source';
import { LEASE_DURATION } from './leases';
import type { RunnerIdentity } from './runners';
import { runsTable, type RunRecord } from './RunRecord';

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
    const running: string[] = await db('runs')
      .where({ status: 'running', kind: 'queried' })
      .whereIn('source', [...room.keys()])
      .pluck('source');
    running.forEach(source => room.set(source, room.get(source)! - 1));
  }
  return room;
}

/** Makes replicas take turns at counting and claiming for limited sources. */
async function lockSources(
  tx: Knex.Transaction,
  sources: Sources,
): Promise<void> {
  const limited = [...sources.values()]
    .filter(source => source.maxParallel !== undefined)
    .map(source => source.name)
    .sort();
  if (limited.length > 0) {
    await tx('source_state')
      .insert(limited.map(source => ({ source })))
      .onConflict('source')
      .merge();
  }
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
      .limit(limit - picked.length)
      .select('id', 'source');
    const candidates: { id: string; source: string }[] = await (isPostgres(tx)
      ? query.forUpdate().skipLocked()
      : query);

    lookAgain = false;
    for (const { id, source } of candidates) {
      const left = room.get(source) ?? Infinity;
      if (left > 0) {
        picked.push(Number(id));
        room.set(source, left - 1);
      } else {
        lookAgain = true;
      }
    }
  }
  return picked;
}

/** Takes up to `limit` queued runs for a runner, each under a lease. */
export async function claimRuns(
  { db, clock, sources, changes }: Context,
  { name: runner, gateway }: RunnerIdentity,
  limit: number,
): Promise<RunRecord[]> {
  const named = (local: boolean): string[] =>
    [...sources.values()]
      .filter(source => source.local === local)
      .map(source => source.name);
  // A replica also takes those whose source is gone, to say so.
  const queueIn = (from: Knex): Knex.QueryBuilder =>
    gateway
      ? from('runs').whereRaw(QUEUED).whereIn('source', named(true))
      : from('runs').whereRaw(QUEUED).whereNotIn('source', named(false));
  if (!(await queueIn(db).first('id'))) {
    return [];
  }
  return db.transaction(async tx => {
    await lockSources(tx, sources);
    const ids = await pickRuns(
      tx,
      () => queueIn(tx),
      await roomInSources(tx, sources),
      limit,
    );
    const now = clock();
    const rows: Row[] = await tx('runs')
      .where(anyOf(tx, 'id', ids))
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
