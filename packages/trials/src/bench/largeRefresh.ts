import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Run } from 'backstage-plugin-data-refresh-common';
import pidusage from 'pidusage';
import { Database } from '../rig/Database';
import { dashboard, nameOf } from '../rig/entities';
import type { Portal } from '../rig/Portal';
import { waitFor } from '../rig/waitFor';
import { bystanderOf } from './bystander';
import { Company } from './Company';
import { percentile, type Figure } from './Figure';
import { createSales } from './sales';

const exec = promisify(execFile);

const MB = 1024 ** 2;
const ROUNDS = 5;
const QUERY = 'select * from sales';

/** Seconds from asking for a run until it was published. */
export async function refresh(
  portal: Portal,
  rows: number | null,
  index = 0,
): Promise<number> {
  const start = Date.now();
  const path = `/dashboards/resource/default/${nameOf(index)}/runs`;
  const { id } = await portal.call<Run>('POST', path);
  const run = await waitFor(
    'the refresh',
    async () => {
      const found = await portal.call<Run>('GET', `/runs/${id}`);
      return !!found.finishedAt && found;
    },
    { seconds: 600, everyMs: 200 },
  );
  if (run.status !== 'succeeded' || run.rows !== rows) {
    throw new Error(`The refresh went wrong: ${JSON.stringify(run)}`);
  }
  return (Date.parse(run.finishedAt!) - start) / 1000;
}

async function copyWithPsql(source: Database): Promise<number> {
  const [{ setting: bin }] = await source.query(
    "select setting from pg_config where name = 'BINDIR'",
  );
  const cwd = await mkdtemp(join(tmpdir(), 'data-refresh-trial-'));
  const command = `\\copy (${QUERY}) to sales.csv csv`;
  try {
    const start = performance.now();
    await exec(join(bin, 'psql'), ['-Xc', command, source.url], { cwd });
    return (performance.now() - start) / 1000;
  } finally {
    await rm(cwd, { recursive: true });
  }
}

/** Peaks of resident memory, in MB. */
export type Memory = Record<'backend and child' | 'the child alone', number>;

export async function peakMemory(
  portal: Portal,
  work: Promise<unknown>,
): Promise<Memory> {
  const ended = work.then(() => true);
  const children = await waitFor('a child process', () =>
    exec('pgrep', ['-P', `${portal.pid}`]).catch(() => undefined),
  );
  const child = Number(children.stdout);
  let [both, alone] = [0, 0];
  do {
    const usage = await pidusage([portal.pid, child]);
    both = Math.max(both, usage[portal.pid].memory + usage[child].memory);
    alone = Math.max(alone, usage[child].memory);
  } while (!(await Promise.race([ended, sleep(25, false)])));
  return { 'backend and child': both / MB, 'the child alone': alone / MB };
}

/** A new backend with default settings, and one dashboard that reads a whole table. */
async function startWithSales(rows: number): Promise<
  AsyncDisposable & {
    source: Database;
    portal: Portal;
    refreshAnew(): Promise<number>;
  }
> {
  await using stack = new AsyncDisposableStack();
  const source = stack.use(await Database.create('source'));
  await createSales(source, 'sales', rows);
  const company = stack.use(
    await Company.found(source, [
      dashboard(0, {
        source: 'warehouse',
        datasets: [{ name: 'main', sql: QUERY }],
      }),
    ]),
  );
  const portal = stack.use(await company.startPortal());
  return Object.assign(stack.move(), {
    source,
    portal,
    async refreshAnew() {
      // Identical data would not be stored again.
      await source.query('update sales set amount = amount + 1 where id = 0');
      return refresh(portal, rows);
    },
  });
}

/** Refreshes one table in turns with `psql`, and then beside a bystander. */
export async function* largeRefresh(
  rows: number,
  runs: number,
): AsyncIterable<Figure> {
  await using sales = await startWithSales(rows);
  const { source, portal, refreshAnew } = sales;
  const name = `${rows / 1e6}M rows`;
  const watch = await bystanderOf(portal);
  // This starts the child process.
  await refreshAnew();
  for (let round = 0; round < Math.max(runs, ROUNDS); round++) {
    const baseline = await copyWithPsql(source);
    yield {
      name: `${name}, from Run now to published`,
      unit: 's',
      value: await refreshAnew(),
      beside: 'psql \\copy',
      baseline,
      target: 2,
    };
  }
  for (let run = 0; run < runs; run++) {
    yield await watch(name, refreshAnew().then(refreshAnew));
  }
}

/** Refreshes one table with monitors and without, in turns. */
export async function* monitorCost(rows: number): AsyncIterable<Figure> {
  await using source = await Database.create('source');
  await createSales(source, 'sales', rows);
  // Monitors tell only recent days apart.
  await source.query(
    "update sales set sold_at = now() - id * interval '30 seconds'",
  );
  await source.query('vacuum full sales');
  await using company = await Company.found(
    source,
    ['on', 'off'].map((monitors, index) =>
      dashboard(index, {
        source: 'warehouse',
        datasets: [{ name: 'main', sql: QUERY }],
        monitors,
      }),
    ),
  );
  await using portal = await company.startPortal();
  const times: number[][] = [[], []];
  for (let round = 0; round < 2 * (ROUNDS + 2); round++) {
    await source.query('update sales set amount = amount + 1 where id = 0');
    times[round % 2].push(await refresh(portal, rows, round % 2));
  }
  yield {
    name: `${rows / 1e6}M rows, with monitors`,
    unit: 's',
    value: percentile(times[0], 50),
    beside: 'monitors: off',
    baseline: percentile(times[1], 50),
    target: 1.15,
  };
}

async function memoryFor(rows: number): Promise<Memory> {
  await using sales = await startWithSales(rows);
  return await peakMemory(sales.portal, sales.refreshAnew());
}

/** Refreshes a table, and one ten times as long, each in a new backend. */
export async function* largeMemory(rows: number): AsyncIterable<Figure> {
  const small = await memoryFor(rows);
  const large = await memoryFor(10 * rows);
  for (const whose of ['backend and child', 'the child alone'] as const) {
    yield {
      name: `Peak memory of ${whose}, ${(10 * rows) / 1e6}M rows`,
      unit: 'MB',
      value: large[whose],
      beside: `${rows / 1e6}M rows`,
      baseline: small[whose],
      target: 1.5,
    };
  }
}
