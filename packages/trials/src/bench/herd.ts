import { setTimeout as sleep } from 'node:timers/promises';
import { minBy, range } from 'lodash';
import { Database } from '../rig/Database';
import { dashboard } from '../rig/entities';
import { SCHEMA } from '../rig/Portal';
import { bystanderOf } from './bystander';
import { Company } from './Company';
import type { Figure } from './Figure';
import { runPeer } from './peers/Peer';
import { CONCURRENCY, createSales, queryOf, ROWS_A_DASHBOARD } from './sales';

const SET_UP_MS = 50_000;
const SCHEDULERS = {
  'Backstage scheduler': 'backstageScheduler',
  'graphile-worker': 'graphileWorker',
  'pg-boss': 'pgBoss',
};

/** The first whole minute that leaves time to set up. */
function nextMinute(): { dueAt: number; cron: string } {
  const dueAt = Math.ceil((Date.now() + SET_UP_MS) / 60_000) * 60_000;
  return { dueAt, cron: `${new Date(dueAt).getUTCMinutes()} * * * *` };
}

/** Lets some dashboards come due at once. Times are seconds from that moment. */
async function stampede(options: {
  /** What to call it, if a bystander is to measure it. That takes a share of the machine. */
  watchedAs?: string;
  source: Database;
  count: number;
  maxParallel: number;
  preload?: string;
}): Promise<{ started: number; finished: number; bystander: Figure[] }> {
  const { watchedAs, source, count, maxParallel, preload } = options;
  const { dueAt, cron } = nextMinute();
  await using company = await Company.found(
    source,
    range(count).map(i =>
      dashboard(i, {
        source: 'warehouse',
        schedule: { cron },
        datasets: [{ name: 'main', sql: queryOf(i) }],
      }),
    ),
  );
  await using portal = await company.startPortal({ maxParallel }, { preload });
  const watch = watchedAs && (await bystanderOf(portal));
  if (Date.now() > dueAt) {
    throw new Error('The dashboards came due before all were set up');
  }
  await sleep(dueAt - Date.now());

  const done = company.waitForAll(
    'to run',
    'runs where finished_at is not null',
  );
  const bystander = watch ? [await watch(watchedAs, done)] : [];
  await done;
  // As for a peer, a run has started once its handler was called: that begins its third stage.
  const [{ started, finished, good }] = await company.database.query(
    `select max(extract(epoch from (stages::json -> 2 ->> 'startedAt')::timestamptz)) * 1000 as started,
       max(finished_at) as finished,
       count(*) filter (where status = 'succeeded' and slot_at = $1)::int as good
     from ${SCHEMA}.runs`,
    [dueAt],
  );
  if (good !== count) {
    throw new Error(
      `${good} of ${count} runs succeeded.\n${await portal.log()}`,
    );
  }
  const since = (time: string): number => (Number(time) - dueAt) / 1000;
  return { started: since(started), finished: since(finished), bystander };
}

/** Dashboards whose source does nothing, beside jobs with nothing to do. */
export async function* emptyHerd(count: number): AsyncIterable<Figure> {
  await using source = await Database.create('source');
  const herd = {
    source,
    count,
    // As many at a time as the peers take in a batch.
    maxParallel: 500,
    preload: require.resolve('./withoutEngine'),
  };
  const { started, finished } = await stampede(herd);

  const peers: Pick<Figure, 'beside' | 'baseline'>[] = [];
  for (const [beside, module] of Object.entries(SCHEDULERS)) {
    await using database = await Database.create('plugin');
    const assignment = { url: database.url, count, ...nextMinute() };
    peers.push({
      beside,
      baseline: await runPeer(module, assignment),
    });
  }
  const fastest = minBy(peers, 'baseline')!;
  const name = `${count} empty runs`;
  for (const each of peers) {
    yield {
      name: `${name}, until the last has started`,
      unit: 's',
      value: started,
      ...each,
      target: each === fastest ? 0.5 : undefined,
    };
  }
  yield {
    name: `${name}, until all are recorded`,
    unit: 's',
    value: finished,
    beside: `the last start in ${fastest.beside}`,
    baseline: fastest.baseline,
  };
  yield* (await stampede({ ...herd, watchedAs: 'the empty runs' })).bystander;
}

/** Dashboards that each publish a small query, beside a script that writes the same files. */
export async function* queriedHerd(count: number): AsyncIterable<Figure> {
  await using source = await Database.create('source');
  await createSales(source, 'sales', count * ROWS_A_DASHBOARD);
  const { finished, bystander } = await stampede({
    watchedAs: 'the small queries',
    source,
    count,
    maxParallel: CONCURRENCY,
  });
  yield {
    name: `${count} small queries, until all are published`,
    unit: 's',
    value: finished,
    beside: 'a plain script',
    baseline: await runPeer('plainScript', { url: source.url, count }),
    target: 2,
  };
  yield* bystander;
}
