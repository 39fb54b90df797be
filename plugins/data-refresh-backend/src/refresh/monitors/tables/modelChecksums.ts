import type { Knex } from 'knex';
import { chunk, differenceBy, map } from 'lodash';
import { BATCH_SIZE } from '../../../platform/database/inBatches';
import { column, Table, type RecordOf } from '../../../platform/database/Table';

const checksumsTable = new Table('model_checksums', {
  dashboardId: column.number,
  checksum: column.text,
});

/** Tells the monitors of some tables which SQL builds each, since an edit restarts their learning. */
export async function saveChecksums(
  db: Knex,
  all: RecordOf<typeof checksumsTable>[],
): Promise<void> {
  for (const batch of chunk(all, BATCH_SIZE)) {
    const stored = await checksumsTable.find(db, {
      dashboardId: map(batch, 'dashboardId'),
    });
    const changed = differenceBy(
      batch,
      stored,
      ({ dashboardId, checksum }) => `${dashboardId} ${checksum}`,
    );
    await checksumsTable.upsert(db, changed, 'dashboardId');
  }
}

export async function getChecksum(
  db: Knex,
  dashboardId: number,
): Promise<string | undefined> {
  const [record] = await checksumsTable.find(db, { dashboardId });
  return record?.checksum;
}
