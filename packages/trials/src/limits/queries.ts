import assert from 'node:assert/strict';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { FailureClass } from 'backstage-plugin-data-refresh-common';
import { dashboard } from '../rig/entities';
import { waitFor } from '../rig/waitFor';
import type { Group, Trial } from './Trial';

const TIMEOUT_SECONDS = 3;
const HUGE_CELL = `select repeat('x', ${200 * 1024 ** 2}) as cell`;
const TOO_LARGE = /row is over 16MB|dataRefresh\.memoryLimit/;

interface Query {
  name: string;
  source: 'warehouse' | 'exports';
  sql: string;
  failure: FailureClass;
  /** What the failure's reason or detail must say. */
  says: RegExp;
}

function queriesOn(folder: string): Query[] {
  return [
    {
      name: 'A query that never ends, on PostgreSQL',
      source: 'warehouse',
      sql: 'with recursive t(n) as (select 1 union all select n from t, pg_sleep(n)) select count(*) from t',
      failure: 'run_timeout',
      says: /took too long/,
    },
    {
      name: 'A query that never ends, on files',
      source: 'exports',
      sql: 'select max(hash(i)) from orders, range(1000000000000000) r(i)',
      failure: 'run_timeout',
      says: /took too long/,
    },
    {
      name: 'A 200 MB cell, on PostgreSQL',
      source: 'warehouse',
      sql: HUGE_CELL,
      failure: 'too_large',
      says: TOO_LARGE,
    },
    {
      name: 'A 200 MB cell, on files',
      source: 'exports',
      sql: HUGE_CELL,
      failure: 'too_large',
      says: TOO_LARGE,
    },
    {
      name: 'A DELETE, on PostgreSQL',
      source: 'warehouse',
      sql: 'delete from orders returning id',
      failure: 'query_error',
      says: /read-only/,
    },
    {
      name: 'A COMMIT and a DELETE, on PostgreSQL',
      source: 'warehouse',
      sql: 'commit; delete from orders; select 1',
      failure: 'query_error',
      says: /multiple commands/,
    },
    {
      name: 'A COPY to a file, on files',
      source: 'exports',
      sql: `copy orders to '${join(folder, 'copy.csv')}'`,
      failure: 'guard_refused',
      says: /do more than read/,
    },
  ];
}

async function expectSourcesUntouched({
  warehouse,
  folder,
}: Trial): Promise<void> {
  const statements = `select count(*) from pg_stat_activity
    where datname = current_database() and backend_type = 'client backend'
      and state <> 'idle' and pid <> pg_backend_pid()`;
  await waitFor(
    'the statement to leave the source',
    async () => (await warehouse.number(statements)) === 0,
    { seconds: 3, everyMs: 50 },
  );
  assert.equal(await warehouse.number('select count(*) from orders'), 1);
  assert.deepEqual(await readdir(folder), ['orders.csv']);
}

/** Queries that must be refused, as dashboards numbered from `first`. */
export function hostileQueries(first: number, folder: string): Group {
  const queries = queriesOn(folder);
  return {
    entities: queries.map(({ source, sql, failure }, offset) =>
      dashboard(first + offset, {
        source,
        datasets: [{ name: 'main', sql }],
        ...(failure === 'run_timeout' && {
          timeout: `${TIMEOUT_SECONDS}s`,
        }),
      }),
    ),
    cases: queries.map((query, offset) => ({
      name: query.name,
      // Half of the huge cell, which must not pass through the backend.
      mostGrowthMb: 100,
      async check(trial) {
        const { failure, stage } = await trial.run(first + offset);
        assert.equal(failure?.class, query.failure);
        assert.match(`${failure.reason} ${failure.detail}`, query.says);
        // A run that had yet to start its query would prove nothing.
        assert.equal(stage, 'reading');
        await expectSourcesUntouched(trial);
      },
    })),
  };
}
