import type { Context } from '../../platform/Context';
import { inBatches } from '../../platform/database/inBatches';
import { selectStatuses } from '../../verdict/status/findStatuses';
import { selectSnapshots } from '../snapshots/Snapshot';
import { runsTable } from './RunRecord';

const ALWAYS_KEPT = 30;
const PAGE = 20_000;

/** Deletes old runs, but none that a snapshot or a verdict rests on. */
export async function pruneRuns(
  context: Context,
  cutoff: number,
): Promise<void> {
  const { db } = context;
  for (let more = true; more;) {
    const ids: number[] = await runsTable
      .where(db)
      .join(
        selectStatuses(db).as('status'),
        'status.dashboard_id',
        'runs.dashboard_id',
      )
      .whereNotNull('runs.finished_at')
      .where('runs.decides', false)
      .where('runs.queued_at', '<', cutoff)
      .whereRaw('runs.number <= status.run_count - ?', [ALWAYS_KEPT])
      .whereRaw('runs.id <> coalesce(status.failed_run_id, 0)')
      .whereRaw('runs.id <> coalesce(status.served_run_id, 0)')
      .whereNotExists(
        selectSnapshots(db).whereRaw('snapshots.run_id = runs.id'),
      )
      .limit(PAGE)
      .pluck('runs.id');
    const deleted = await inBatches(
      context,
      ids,
      id => `delete run ${id}`,
      async (tx, batch) => {
        await runsTable.where(tx, { id: batch }).delete();
      },
    );
    more = deleted.length === PAGE;
  }
}
