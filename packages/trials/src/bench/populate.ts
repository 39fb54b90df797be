import type { Entity } from '@backstage/catalog-model';
import { range } from 'lodash';
import type { Database } from '../rig/Database';
import { dashboard } from '../rig/entities';
import { SCHEMA } from '../rig/Portal';
import { Company } from './Company';
import { CONCURRENCY, queryOf } from './sales';

export const RUNS_A_DASHBOARD = 100;

/** Two in a hundred fail for a missing table, and one in five has an upstream. */
function dashboardOf(index: number): Entity {
  const sql = index % 50 === 9 ? 'select * from dropped' : queryOf(index);
  return dashboard(
    index,
    {
      source: 'warehouse',
      schedule: { every: '1d' },
      datasets: [{ name: 'main', sql }],
      checks: [{ name: 'recent', maxAge: '2d' }],
    },
    index % 5 === 0 && index > 0 ? [index - 1] : [],
  );
}

/** Copies each dashboard's first run into its past, an hour apart. */
async function multiplyHistory(database: Database): Promise<void> {
  const copies = RUNS_A_DASHBOARD - 1;
  await database.query(`
    set search_path = ${SCHEMA};
    insert into runs
    select copy.*
    from generate_series(1, ${copies}) as age
    cross join runs
    cross join jsonb_populate_record(runs, jsonb_build_object(
      'id', nextval('runs_id_seq'),
      'slot_at', slot_at - age * 3600000,
      'queued_at', queued_at - age * 3600000,
      'started_at', started_at - age * 3600000,
      'finished_at', finished_at - age * 3600000
    )) as copy
    where runs.number = 1`);
  await database.query('vacuum analyze');
  await database.query('checkpoint');
}

/** A company whose dashboards have all really run, with a history made of copies. */
export async function populate(
  source: Database,
  size: number,
): Promise<Company> {
  const company = await Company.found(source, range(size).map(dashboardOf));
  await using portal = await company.startPortal({ maxParallel: CONCURRENCY });
  await company.waitForAll('to run', 'status where last_run_id is not null');
  await portal.end('SIGTERM');
  // No retry or alert of the failing ones may fall into a measurement.
  await company.database.query(`
    set search_path = ${SCHEMA};
    update status set retry_at = retry_at + 3600000, next_run_at = next_run_at + 3600000
    where failures > 0;
    update deliveries set next_attempt_at = next_attempt_at + 3600000`);
  await multiplyHistory(company.database);
  return company;
}
