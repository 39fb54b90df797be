import { hostname } from 'node:os';
import type { Knex } from 'knex';
import type { Context } from '../../platform/Context';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import { DAY, MINUTE, SECOND } from '../../platform/time';
import type { SourceContext } from '../SourceContext';

export const ANNOUNCE_EVERY = 10 * SECOND;
/** A runner that has been silent for longer is taken to have stopped. */
export const ALIVE_WITHIN = MINUTE;

const runnersTable = new Table('runners', {
  name: column.text,
  gateway: column.text.orNull,
  /** The sources that the runner can reach. */
  sources: column.json<string[]>(),
  maxParallel: column.number,
  lastSeenAt: column.number,
});

type RunnerRecord = RecordOf<typeof runnersTable>;

export type RunnerIdentity = Pick<RunnerRecord, 'name' | 'gateway'>;

export function identityOf(gateway: string | null): RunnerIdentity {
  return { name: gateway ? `${gateway} (${hostname()})` : hostname(), gateway };
}

export async function announceRunner(
  { db, clock, settings, sources }: SourceContext,
  identity: RunnerIdentity,
): Promise<void> {
  const local = [...sources.values()]
    .filter(source => source.local)
    .map(source => source.name);
  const { maxParallel } = settings;
  await runnersTable.upsert(
    db,
    [{ ...identity, sources: local, maxParallel, lastSeenAt: clock() }],
    'name',
  );
}

export function getRunners(db: Knex): Promise<RunnerRecord[]> {
  return runnersTable.read(runnersTable.where(db).orderBy('name'));
}

/** When a gateway that can reach a source was last alive, if any ever was. */
export function lastSeenFor(
  runners: RunnerRecord[],
  source: { name: string; runner?: string },
): number | undefined {
  const times = runners
    .filter(
      ({ gateway, sources }) =>
        gateway === source.runner && sources.includes(source.name),
    )
    .map(runner => runner.lastSeenAt);
  return times.length > 0 ? Math.max(...times) : undefined;
}

export async function pruneRunners({ db, clock }: Context): Promise<void> {
  await runnersTable
    .where(db)
    .where('last_seen_at', '<', clock() - DAY)
    .delete();
}
