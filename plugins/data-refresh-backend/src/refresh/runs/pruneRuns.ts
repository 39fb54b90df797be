import type { Context } from '../../platform/Context';
import { anyOf } from '../../platform/database/dialect';
import { inBatches } from '../../platform/database/inBatches';

const ALWAYS_KEPT = 30;
const PAGE = 20_000;

/** Deletes old runs, but none that a snapshot or a verdict rests on. */
export async function pruneRuns(context: Context): Promise<void> {
  const { db, clock, settings } = context;
  for (let more = true; more;) {
    const ids: number[] = await db('runs')
      .join('status', 'status.dashboard_id', 'runs.dashboard_id')
      .whereNotNull('runs.finished_at')
      .where('runs.queued_at', '<', clock() - settings.keep.runs)
      .whereRaw('runs.number <= status.run_count - ?', [ALWAYS_KEPT])
      .whereRaw('runs.id <> coalesce(status.failed_run_id, 0)')
      .whereRaw('runs.id <> coalesce(status.served_run_id, 0)')
      .whereNotExists(db('snapshots').whereRaw('snapshots.run_id = runs.id'))
      .limit(PAGE)
      .pluck('runs.id');
    const deleted = await inBatches(
      context,
      ids,
      id => `delete run ${id}`,
      async (tx, batch) => {
        await tx('runs')
          .where(anyOf(tx, 'id', batch))
          .delete();
      },
    );
    more = deleted.length === PAGE;
  }
}
