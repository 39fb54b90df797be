import type { Check } from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { column, Table } from '../../../platform/database/Table';

const scanCountsTable = new Table('scan_counts', {
  project: column.text,
  day: column.number,
  used: column.number,
});

/** Takes one of a project's scans for that day, across all replicas. False if none is left. */
export async function takeScan(
  db: Knex,
  { name: project, scansPerDay }: NonNullable<Check['project']>,
  day: number,
): Promise<boolean> {
  await scanCountsTable.where(db, { project }).where('day', '<', day).delete();
  await scanCountsTable
    .where(db)
    .insert({ project, day, used: 0 })
    .onConflict(['project', 'day'])
    .ignore();
  const taken = await scanCountsTable
    .where(db, { project, day })
    .where('used', '<', scansPerDay)
    .increment('used');
  return taken > 0;
}
