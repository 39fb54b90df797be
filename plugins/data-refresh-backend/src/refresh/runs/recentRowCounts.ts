import type { Knex } from 'knex';
import type { Row } from '../../platform/database/bulk';
import { runsTable, type RunRecord } from './RunRecord';

const RUNS = 30;

/** Each dataset's row counts in the latest good runs of the same queries as `run`. */
export async function recentRowCounts(
  db: Knex,
  { dashboardId, version }: RunRecord,
): Promise<(dataset: string) => number[]> {
  const found: Row[] = await runsTable
    .where(db, {
      dashboardId,
      version,
      purpose: 'refresh',
      status: 'succeeded',
    })
    .orderBy('id', 'desc')
    .limit(RUNS);
  const streams = found.flatMap(row => runsTable.fromRow(row).streams);
  return dataset =>
    streams.flatMap(({ name, rows }) => (name === dataset ? (rows ?? []) : []));
}
