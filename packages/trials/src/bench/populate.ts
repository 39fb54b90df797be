import type { Entity } from '@backstage/catalog-model';
import { range } from 'lodash';
import type { Database } from '../rig/Database';
import { dashboard } from '../rig/entities';
import { SCHEMA } from '../rig/Portal';
import { Company } from './Company';
import { createSales, queryOf, ROWS_A_DASHBOARD } from './sales';

export const RUNS_A_DASHBOARD = 100;

const QUERIED_EVERY = 25;

/**
 * Two in a hundred fail for a missing table, four publish a query, and one in five
 * has an upstream. The others' query is skipped, which saves minutes.
 */
function dashboardOf(index: number): Entity {
  const sql =
    (index % 50 === 9 && 'select * from dropped') ||
    (index % QUERIED_EVERY === 0 && queryOf(index / QUERIED_EVERY));
  return dashboard(
    index,
    {
      source: sql ? 'warehouse' : 'copy',
      datasets: [{ name: 'main', sql: sql || queryOf(0) }],
      schedule: { every: '1d' },
      checks: [{ name: 'recent', maxAge: '2d' }],
    },
    index % 5 === 0 && index > 0 ? [index - 1] : [],
  );
}

/** Copies each dashboard's first run into its past, an hour apart. */
async function multiplyHistory(database: Database): Promise<void> {
  const columns = await database.query<{ name: string }>(
    `select attname as name from pg_attribute
     where attrelid = '${SCHEMA}.runs'::regclass and attnum > 0 and not attisdropped and attname <> 'id'`,
  );
  const names = columns.map(({ name }) => `"${name}"`);
  const values = names.map(name =>
    name.endsWith('_at"') ? `${name} - age * 3600000` : name,
  );
  await database.query(`
    insert into ${SCHEMA}.runs (${names})
    select ${values}
    from generate_series(1, ${RUNS_A_DASHBOARD - 1}) as age
    cross join ${SCHEMA}.runs
    where number = 1`);
  await database.query('vacuum analyze');
  await database.query('checkpoint');
}

/** A company on the real catalog, whose dashboards have all run once. */
export async function populateOnce(
  source: Database,
  size: number,
): Promise<Company> {
  await createSales(source, 'sales', (size / QUERIED_EVERY) * ROWS_A_DASHBOARD);
  const company = await Company.found(source, range(size).map(dashboardOf), {
    realCatalog: true,
  });
  await using portal = await company.startPortal(
    {
      maxParallel: 250,
      sources: { warehouse: { maxParallel: 2 } },
    },
    { preload: require.resolve('./withoutCopy') },
  );
  await company.waitForAll('to run', 'status where last_run_id is not null');
  await portal.end('SIGTERM');
  // No retry or alert of the failing ones may fall into a measurement.
  await company.database.query(`
    set search_path = ${SCHEMA};
    update status set retry_at = retry_at + 3600000, next_run_at = next_run_at + 3600000
    where failures > 0;
    update deliveries set next_attempt_at = next_attempt_at + 3600000`);
  await company.database.query('analyze');
  return company;
}

/** The same, with a history made of copies. */
export async function populate(
  source: Database,
  size: number,
): Promise<Company> {
  const company = await populateOnce(source, size);
  await multiplyHistory(company.database);
  return company;
}
