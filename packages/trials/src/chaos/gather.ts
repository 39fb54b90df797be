import { setTimeout as sleep } from 'node:timers/promises';
import { sumBy } from 'lodash';
import type { Database } from '../rig/Database';
import { SCHEMA } from '../rig/Portal';
import type { Evidence, Footprint, Run } from './Evidence';
import { listProcesses } from './world/processes';
import type { World } from './world/withWorld';

const SHUTDOWN_MS = 30_000;

const RUNS = `
  select runs.id, entity_ref as dashboard, purpose, status, trigger,
    failure::json->>'class' as failure, slot_at::float8 as "slotAt",
    queued_at::float8 as "queuedAt", started_at::float8 as "startedAt",
    finished_at::float8 as "finishedAt"
  from ${SCHEMA}.runs join ${SCHEMA}.dashboards on dashboards.id = dashboard_id
  order by runs.id`;

const STAND_INS = `
  select runs.id as "runId", extract(epoch from said[2]::timestamptz)::float8 * 1000 as since
  from ${SCHEMA}.activity
  cross join regexp_match(text, '^Run ([0-9]+) stands for every slot since (.+Z),') as said
  join ${SCHEMA}.runs
    on runs.dashboard_id = activity.dashboard_id and runs.number = said[1]::int`;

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

async function footprintOf({ disk }: World): Promise<Footprint> {
  const processes = await listProcesses();
  return {
    processes: processes.map(each => each.command),
    files: await disk.files(),
  };
}

/** Shuts the replicas down, and collects what a round has left behind. */
export async function gather(
  world: World,
): Promise<Omit<Evidence, 'dashboards' | 'faults' | 'reads' | 'sweeps'>> {
  const { replicas, database, source, catalog, peer } = world;
  // A job's folder is deleted just after its reply is sent.
  await sleep(1000);
  const idle = await footprintOf(world);
  const runs = await database.query<Run>(RUNS);
  await Promise.race([
    Promise.all(replicas.map(replica => replica.end('SIGTERM'))),
    sleep(SHUTDOWN_MS, undefined, { ref: false }),
  ]);

  const texts = await dumpTables(database);
  const secrets: Record<string, string> = {
    "the source's password": source.password,
    "the database's password": new URL(database.url).password,
    "the webhook's secret": peer.secret,
    "the webhook's path": peer.path,
  };
  for (const [index, { portal }] of replicas.entries()) {
    texts[`log ${index}`] = await portal.log();
    secrets[`token ${index}`] = portal.token;
  }
  const open = await database.query<{ key: string }>(
    `select key from ${SCHEMA}.incidents where closed_at is null`,
  );
  return {
    runs,
    standIns: await database.query(STAND_INS),
    texts,
    secrets,
    idle,
    stopped: await footprintOf(world),
    openIncidents: open.map(({ key }) => key),
    queries: source.queries,
    messages: peer.messages,
    refused: {
      source: source.refused,
      catalog: catalog.refused,
      peer: peer.refused,
    },
    crashes: sumBy(replicas, 'crashes'),
  };
}
