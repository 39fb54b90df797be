import { setTimeout as sleep } from 'node:timers/promises';
import { sumBy } from 'lodash';
import type { Database } from '../rig/Database';
import { countErrors } from './countErrors';
import type { Evidence, Footprint, Run } from './Evidence';
import { listProcesses } from './world/processes';
import type { World } from './world/withWorld';

const SHUTDOWN_MS = 30_000;

const RUNS = `
  select runs.id, entity_ref as dashboard, dashboard_id as "dashboardId", purpose, status, trigger,
    outside_id as "outsideId", failure::json->>'class' as failure, slot_at::float8 as "slotAt",
    queued_at::float8 as "queuedAt", started_at::float8 as "startedAt",
    finished_at::float8 as "finishedAt"
  from runs join dashboards on dashboards.id = dashboard_id
  order by runs.id`;

const STAND_INS = `
  select runs.id as "runId", extract(epoch from said[2]::timestamptz)::float8 * 1000 as since
  from activity
  cross join regexp_match(text, '^Run ([0-9]+) stands for every slot since (.+Z),') as said
  join runs on runs.dashboard_id = activity.dashboard_id and runs.number = said[1]::int`;

export function readRuns(database: Database): Promise<Run[]> {
  return database.query<Run>(RUNS);
}

export async function readOpenIncidents(database: Database): Promise<string[]> {
  const open = await database.query<{ key: string }>(
    'select key from incidents where closed_at is null',
  );
  return open.map(({ key }) => key);
}

/** What is judged by its times, and so is read before the clock is set back. */
export async function gatherSlots({
  database,
  source,
}: World): Promise<Pick<Evidence, 'runs' | 'standIns' | 'queries'>> {
  return {
    runs: await readRuns(database),
    standIns: await database.query(STAND_INS),
    queries: [...source.queries],
  };
}

async function dumpTables(database: Database): Promise<Record<string, string>> {
  const tables = await database.query<{ name: string }>(
    `select relid::regclass::text as name from pg_stat_user_tables`,
  );
  const texts: Record<string, string> = {};
  for (const { name } of tables) {
    const rows = await database.query<{ json: string }>(
      `select to_json(t)::text as json from ${name} t`,
    );
    texts[`table ${name.replaceAll('"', '')}`] = rows
      .map(row => row.json)
      .join('\n');
  }
  return texts;
}

async function footprintOf({ scratchDisk }: World): Promise<Footprint> {
  const processes = await listProcesses();
  return {
    processes: processes.map(each => each.command),
    files: await scratchDisk.files(),
  };
}

type Remains = Pick<
  Evidence,
  | 'lastRuns'
  | 'texts'
  | 'secrets'
  | 'idle'
  | 'stopped'
  | 'openIncidents'
  | 'messages'
  | 'felt'
  | 'crashes'
>;

/** Shuts the replicas down, and collects what a round has left behind. */
export async function gather(world: World): Promise<Remains> {
  const { replicas, database, pooler, source, bucket, catalog, peer } = world;
  // A job's folder is deleted just after its reply is sent.
  await sleep(500);
  const idle = await footprintOf(world);
  const lastRuns = await readRuns(database);
  await Promise.race([
    Promise.all(replicas.map(replica => replica.end('SIGTERM'))),
    sleep(SHUTDOWN_MS, undefined, { ref: false }),
  ]);
  await catalog.portal!.end('SIGKILL');
  await pooler?.kill();

  const texts = await dumpTables(database);
  const secrets: Record<string, string> = {
    "the source's password": source.password,
    "the database's password": new URL(database.url).password,
    "the webhook's secret": peer.secret,
    "the webhook's path": peer.path,
    ...(bucket && { "the bucket's key": bucket.secret }),
  };
  for (const replica of replicas) {
    texts[`log ${replica.index}`] = await replica.log();
    secrets[`token ${replica.index}`] = replica.portal.token;
  }
  return {
    lastRuns,
    texts,
    secrets,
    idle,
    stopped: await footprintOf(world),
    openIncidents: await readOpenIncidents(database),
    messages: peer.messages,
    felt: await countErrors(world),
    crashes: sumBy(replicas, 'crashes'),
  };
}
