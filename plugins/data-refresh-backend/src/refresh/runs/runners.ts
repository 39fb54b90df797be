import { hostname } from 'node:os';
import type { Knex } from 'knex';
import type { Context } from '../../platform/Context';
import { Table, type Row } from '../../platform/database/Table';
import { DAY, MINUTE, SECOND } from '../../platform/time';

export const ANNOUNCE_EVERY = 10 * SECOND;
/** A runner that has been silent for longer is taken to have stopped. */
export const ALIVE_WITHIN = MINUTE;

export interface RunnerIdentity {
  /** As its runs name it. */
  name: string;
  gateway: string | null;
}

export interface RunnerRecord extends RunnerIdentity {
  sources: string[];
  maxParallel: number;
  lastSeenAt: number;
}

const runnersTable = new Table<RunnerRecord>({
  name: 'text',
  gateway: 'text',
  sources: 'json',
  maxParallel: 'number',
  lastSeenAt: 'number',
});

export function identityOf(gateway: string | null): RunnerIdentity {
  return { name: gateway ? `${gateway} (${hostname()})` : hostname(), gateway };
}

export async function announceRunner(
  { db, clock, settings, sources }: Context,
  identity: RunnerIdentity,
): Promise<void> {
  const local = [...sources.values()]
    .filter(source => source.local)
    .map(source => source.name);
  await db('runners')
    .insert(
      runnersTable.toRow({
        ...identity,
        sources: local,
        maxParallel: settings.maxParallel,
        lastSeenAt: clock(),
      }),
    )
    .onConflict('name')
    .merge();
}

export async function getRunners(db: Knex): Promise<RunnerRecord[]> {
  const rows: Row[] = await db('runners').orderBy('name');
  return rows.map(runnersTable.fromRow);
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
  await db('runners')
    .where('last_seen_at', '<', clock() - DAY)
    .delete();
}
