// `yarn limits [group ...]`: hostile but possible input, under a cap on memory and time.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'backstage-plugin-data-refresh-common';
import { difference, pick } from 'lodash';
import { Catalog } from '../rig/Catalog';
import { Database } from '../rig/Database';
import { LOCATION } from '../rig/entities';
import { listen } from '../rig/listen';
import { Portal } from '../rig/Portal';
import { artifactCases } from './artifacts';
import { chainCases, chainEntities } from './chain';
import { largeDefinitions, WATCHED_TABLES } from './definitions';
import { largeFiles } from './files';
import { hostileQueries } from './queries';
import { largeReports } from './reports';
import { largeRequests } from './requests';
import { Trial, type Case, type Group } from './Trial';
import { watchVitals } from './watchVitals';

const SLOWEST_REPLY_MS = 2000;
const MOST_MEMORY_MB = 1024;
const LONGEST_CASE_MS = 90_000;

/** Prints a line for a case, and resolves to whether it held. */
async function judge(
  trial: Trial,
  { name, check, mostGrowthMb = Infinity }: Case,
): Promise<boolean> {
  const before = await watchVitals(trial.portal, Promise.resolve());
  const misses: string[] = [];
  const start = performance.now();
  const overdue = sleep(LONGEST_CASE_MS, undefined, { ref: false });
  const seconds = Promise.race([
    check(trial),
    overdue.then(() => Promise.reject(new Error('It did not end.'))),
  ])
    .catch((error: Error) => misses.push(error.message))
    .then(() => (performance.now() - start) / 1000);
  const { slowestReplyMs, peakMemoryMb } = await watchVitals(
    trial.portal,
    seconds,
  );
  if (slowestReplyMs > SLOWEST_REPLY_MS) {
    misses.push(`The portal did not answer within ${SLOWEST_REPLY_MS} ms.`);
  }
  const allowedMb = Math.min(
    MOST_MEMORY_MB,
    before.peakMemoryMb + mostGrowthMb,
  );
  if (peakMemoryMb > allowedMb) {
    misses.push(`The backend took over ${allowedMb.toFixed()} MB.`);
  }
  printLine(name, [
    `${(await seconds).toFixed(2)} s`,
    `${slowestReplyMs.toFixed()} ms`,
    `${peakMemoryMb.toFixed()} MB`,
    misses.length > 0 ? 'MISS' : 'ok',
  ]);
  misses.forEach(miss => console.log(miss.slice(0, 1000)));
  return misses.length === 0;
}

function printLine(name: string, cells: string[]): void {
  console.log(name.padEnd(56) + cells.map(cell => cell.padStart(14)).join(''));
}

async function runCases(root: string, wanted: string[]): Promise<boolean> {
  const folder = await mkdtemp(join(root, 'exports-'));
  await writeFile(join(folder, 'orders.csv'), 'id\n1\n');
  await using warehouse = await Database.create('source');
  await warehouse.query('create table orders as select 1 as id');
  await warehouse.query(WATCHED_TABLES);

  const alerts: string[] = [];
  await using chat = createServer(async (request, response) => {
    alerts.push(await text(request));
    response.end('ok');
  });

  const files = await largeFiles(4000, root);
  const all = {
    chain: { entities: chainEntities, cases: chainCases },
    definitions: largeDefinitions(2000),
    queries: hostileQueries(3000, folder),
    files,
    reports: largeReports(5000),
    requests: largeRequests(6000),
    artifacts: { entities: [], cases: artifactCases() },
  };
  const [unknown] = difference(wanted, Object.keys(all));
  if (unknown) {
    throw new Error(
      `There is no group "${unknown}". They are: ${Object.keys(all).join(', ')}`,
    );
  }
  const groups: Group[] = Object.values(
    wanted.length > 0 ? pick(all, wanted) : all,
  );
  const allowedLocations = [LOCATION];
  const postgres = { type: 'postgres', url: warehouse.url, allowedLocations };
  const dataRefresh = {
    memoryLimit: '512MB',
    timeout: '1m',
    sweepEvery: '200ms',
    projects: { shop: { type: 'dbt', owner: 'group:default/data' } },
    channels: {
      chat: { type: 'slack', url: `http://127.0.0.1:${await listen(chat)}` },
    },
    sources: {
      warehouse: postgres,
      chain: postgres,
      large: { type: 'files', tables: files.tables, allowedLocations },
      exports: {
        type: 'files',
        tables: { orders: join(folder, 'orders.csv') },
        allowedLocations,
      },
    },
  };

  /** Each group has a backend of its own, since a process keeps the memory that it once took. */
  async function runGroup({ entities, cases }: Group): Promise<boolean> {
    await using catalog = await Catalog.start(entities);
    await using database = await Database.create('plugin');
    const config = { dataRefresh };
    await using portal = await Portal.start({ database, catalog, config });
    const trial = new Trial(portal, warehouse, folder, alerts);
    await trial.until('the dashboards', async () => {
      const { totalItems } = await portal.call<Page<unknown>>(
        'GET',
        '/dashboards',
      );
      return totalItems === entities.length;
    });
    for (const each of cases) {
      // A case may rest on those before it, and each could wait for a minute.
      if (!(await judge(trial, each))) {
        console.log(await portal.log());
        return false;
      }
    }
    return true;
  }

  printLine('', ['Took', 'Slowest reply', 'Backend', '']);
  let haveHeld = true;
  for (const group of groups) {
    haveHeld = (await runGroup(group)) && haveHeld;
  }
  return haveHeld;
}

async function main(): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'data-refresh-limits-'));
  try {
    process.exitCode = (await runCases(folder, process.argv.slice(2))) ? 0 : 1;
  } finally {
    await rm(folder, { recursive: true });
  }
}

main().catch(error => {
  console.error(error);
  process.exitCode = 1;
});
