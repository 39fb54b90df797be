import type { Knex } from 'knex';
import { chunk, uniq } from 'lodash';
import { BATCH_SIZE } from '../../platform/database/inBatches';

/**
 * Has the incidents of some dashboards reviewed at the next sweep. It takes no
 * lock on their statuses, so it is safe while holding those of others.
 */
export async function nudge(db: Knex, dashboardIds: number[]): Promise<void> {
  for (const batch of chunk(uniq(dashboardIds), BATCH_SIZE)) {
    await db('nudges').insert(batch.map(id => ({ dashboard_id: id })));
  }
}
