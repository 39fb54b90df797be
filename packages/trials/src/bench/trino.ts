import type { JsonObject } from '@backstage/types';
import type { CheckResult } from 'backstage-plugin-data-refresh-common';
import { Trino, type QueryResult } from 'trino-client';
import { Database } from '../rig/Database';
import { dashboard, nameOf } from '../rig/entities';
import type { Portal } from '../rig/Portal';
import { TrinoServer } from '../rig/TrinoServer';
import { Company } from './Company';
import { percentile, type Figure } from './Figure';
import { peakMemory, refresh, type Memory } from './largeRefresh';

const ROUNDS = 5;
/** About this many rows of `lineitem` for each unit of the schema's scale factor. */
const ROWS_A_FACTOR = 6_000_000;

/** Runs `body` on a new backend with one dashboard on Trino. */
async function withPortal<T>(
  { url }: TrinoServer,
  definition: JsonObject,
  body: (portal: Portal) => Promise<T>,
): Promise<T> {
  await using unused = await Database.create('source');
  await using company = await Company.found(unused, [
    dashboard(0, { source: 'lake', ...definition }),
  ]);
  const lake = { type: 'trino', url, username: 'bench' };
  await using portal = await company.startPortal({
    sources: { lake: { ...lake, allowedLocations: ['url:**'] } },
  });
  return await body(portal);
}

/** Seconds for the bare client to fetch a result and drop it. */
async function drain(
  { url }: TrinoServer,
  sql: string,
  rows: number,
): Promise<number> {
  const start = performance.now();
  const client = Trino.create({
    server: url,
    extraHeaders: { 'X-Trino-User': 'bench' },
  });
  const pages = await client.query(sql);
  const count = await pages.fold(
    0,
    (page: QueryResult, sum) => sum + (page.data?.length ?? 0),
  );
  if (count !== rows) {
    throw new Error(`The client read ${count} rows of ${rows}`);
  }
  return (performance.now() - start) / 1000;
}

function extract(server: TrinoServer, rows: number): Promise<Figure> {
  // The time makes each result new, since identical data would not be stored again.
  const sql = `select *, localtimestamp as read_at from tpch.sf1.orders limit ${rows}`;
  const datasets = [{ name: 'main', sql }];
  return withPortal(server, { datasets }, async portal => {
    const ours: number[] = [];
    const theirs: number[] = [];
    for (let round = 0; round <= ROUNDS; round++) {
      theirs.push(await drain(server, sql, rows));
      ours.push(await refresh(portal, rows));
    }
    // Trino compiles its code in the first round.
    return {
      name: `${rows / 1e6}M rows from Trino, from Run now to published`,
      unit: 's',
      value: percentile(ours.slice(1), 50),
      beside: 'the bare client',
      baseline: percentile(theirs.slice(1), 50),
      target: 1.5,
    };
  });
}

/** The memory of a new backend while it first reads all of `lineitem` in place. */
function watch(server: TrinoServer, factor: number): Promise<Memory> {
  const tables = [`tpch."sf${factor}".lineitem`];
  return withPortal(server, { tables }, async portal => {
    const memory = await peakMemory(portal, refresh(portal, null));
    const { items } = await portal.call<{ items: CheckResult[] }>(
      'GET',
      `/dashboards/resource/default/${nameOf(0)}/checks`,
    );
    if (
      !items.some(({ kind }) => kind === 'monitor') ||
      items.some(({ state }) => state === 'error')
    ) {
      throw new Error(`The table was not read: ${JSON.stringify(items)}`);
    }
    return memory;
  });
}

export async function* trino(scale: number): AsyncIterable<Figure> {
  const started = await TrinoServer.start();
  if (typeof started === 'string') {
    console.log(`Left out: trino, which needs ${started}`);
    return;
  }
  await using server = started;
  yield await extract(server, Math.round(1_000_000 * scale));

  const factor = Math.round(10 * scale);
  const small = await watch(server, factor / 100);
  const large = await watch(server, factor);
  const millions = (factor * ROWS_A_FACTOR) / 1e6;
  yield {
    name: `Peak memory of backend and child, ${millions}M rows in place`,
    unit: 'MB',
    value: large['backend and child'],
    beside: `${millions / 100}M rows`,
    baseline: small['backend and child'],
    target: 1.5,
  };
}
