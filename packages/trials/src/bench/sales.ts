import type { Database } from '../rig/Database';

export const ROWS_A_DASHBOARD = 50;

/** Makes a table of eight mixed columns. */
export async function createSales(
  source: Database,
  table: string,
  rows: number,
): Promise<void> {
  await source.query(`
    create unlogged table ${table} as
    select
      n::bigint as id,
      (n::bigint * 7919 % 100003)::int as customer,
      (array['north', 'south', 'east', 'west'])[n % 4 + 1] as region,
      left(md5(n::text), 12) as reference,
      (n::bigint * 104729 % 1000000 / 100.0)::numeric(12, 2) as amount,
      (n % 997 / 997.0)::float8 as discount,
      n % 3 = 0 as returned,
      timestamptz '2026-01-01Z' + n * interval '1.5 seconds' as sold_at
    from generate_series(0, ${rows - 1}) as n;
    alter table ${table} add primary key (id)`);
  await source.query(`vacuum analyze ${table}`);
}

/** Each dashboard reads rows of its own, so no result is stored twice. */
export function queryOf(dashboard: number): string {
  const first = dashboard * ROWS_A_DASHBOARD;
  return `select * from sales where id between ${first} and ${first + ROWS_A_DASHBOARD - 1}`;
}
