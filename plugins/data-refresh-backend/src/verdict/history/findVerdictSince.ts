import type { Verdict } from 'backstage-plugin-data-refresh-common/internal';
import type { Context } from '../../platform/Context';
import { hasChanges } from './changes';
import { findEndOfOthers, findOpenIntervals } from './intervals';
import { recordHistory } from './recordHistory';

/**
 * Since when a dashboard has had `verdict`, which is its present one. Null if it
 * has had no other since its history began, or if that cannot be told. This needs no board.
 */
export async function findVerdictSince(
  context: Context,
  dashboardId: number,
  verdict: Verdict,
): Promise<number | null> {
  const { db } = context;
  const isRecorded = async (): Promise<boolean> =>
    (await findOpenIntervals(db, [dashboardId]))[0]?.verdict === verdict;
  if (!(await isRecorded()) || (await hasChanges(db))) {
    try {
      await recordHistory(context);
    } catch (error) {
      // The verdict can still be shown from a database that is full or read-only.
      context.logger.warn(`Could not record the history of verdicts: ${error}`);
      return null;
    }
  }
  // The verdict may have changed again since the caller read it.
  return (await isRecorded())
    ? findEndOfOthers(db, dashboardId, verdict)
    : null;
}
